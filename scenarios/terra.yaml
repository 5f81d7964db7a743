# The map is after Rubel and others (2016): see maps/LICENCE.txt. What each climate means for life
# here is our own choice, and rough: wet and warm has most, and ice has nothing.
description: The real Earth, with its seas and climates, and life that evolves from soup.
extends: eden
world: {width: 481, height: 200, projection: equal-area}
geography:
  map: maps/koppen.png
  regions:
    - {name: sea, colour: "#4a86c8", rock: true}
    - {name: tropics, colour: "#0b7a3b", rule: B4/S34, spores: 0.25, light: 1.5}
    - {name: steppe, colour: "#d9b54a", rule: B3/S23, spores: 0.06, light: 0.4}
    - {name: desert, colour: "#f08a3c", rule: B3/S23, spores: 0.02, light: 0.1, move: 2}
    - {name: temperate, colour: "#8cc84b", rule: B3/S23, spores: 0.1, light: 0.7}
    - {name: boreal, colour: "#3f9b8f", rule: B3/S23, spores: 0.06, light: 0.2}
    - {name: tundra, colour: "#a08cb4", rule: B2/S12, spores: 0, light: 0.05}
    - {name: ice, colour: "#f4f8fb", rule: B/S, spores: 0, light: 0, move: 2}
