# All land has one climate, so the islands differ only in size and in distance from the mainland.
# The sea has no food and no light, and an animal can cross as much of it as its stores allow.
description: A mainland, and islands of five sizes at three distances from it.
extends: eden
world: {width: 504, height: 291, topology: cylinder}
climate: [{name: mild, rule: B3/S23, spores: 0.1, light: 0.7}]
species: {members: 10}  # so that a small island can have one of its own
geography:
  regions:
    - {name: sea, colour: "#4a86c8", rule: B/S3456, spores: 0, light: 0}
    - {name: mainland, colour: "#0b7a3b", circle: {radius: 40}}
    - {name: near 1, colour: "#8cc84b", circle: {longitude: 0, latitude: 48, radius: 4}}
    - {name: near 2, colour: "#8cc84b", circle: {longitude: 29, latitude: -40, radius: 6}}
    - {name: near 3, colour: "#8cc84b", circle: {longitude: -49, latitude: 16, radius: 8}}
    - {name: near 4, colour: "#8cc84b", circle: {longitude: -32, latitude: -44, radius: 11}}
    - {name: near 5, colour: "#8cc84b", circle: {longitude: 55, latitude: 18, radius: 14}}
    - {name: middle 1, colour: "#d9b54a", circle: {longitude: 0, latitude: -69, radius: 4}}
    - {name: middle 2, colour: "#d9b54a", circle: {longitude: 42, latitude: 57, radius: 6}}
    - {name: middle 3, colour: "#d9b54a", circle: {longitude: -43, latitude: 59, radius: 8}}
    - {name: middle 4, colour: "#d9b54a", circle: {longitude: 72, latitude: -23, radius: 11}}
    - {name: middle 5, colour: "#d9b54a", circle: {longitude: -75, latitude: -24, radius: 14}}
    - {name: far 1, colour: "#f08a3c", circle: {longitude: 139, latitude: 0, radius: 4}}
    - {name: far 2, colour: "#f08a3c", circle: {longitude: 127, latitude: -62, radius: 6}}
    - {name: far 3, colour: "#f08a3c", circle: {longitude: 129, latitude: 63, radius: 8}}
    - {name: far 4, colour: "#f08a3c", circle: {longitude: -131, latitude: -64, radius: 11}}
    - {name: far 5, colour: "#f08a3c", circle: {longitude: -138, latitude: 56, radius: 14}}
