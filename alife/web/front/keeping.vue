<!-- The downloads, and what the scenario among them will hold. -->
<template>
  <div class="keeping parts">
    <section>
      <h3>Download</h3>
      <div v-for="file in files" :key="file.kind">
        <div class="line">
          <button @click="act('download', file.kind)">{{ file.label }}</button>
          <p class="gap">{{ file.use }} <code>{{ file.command }}</code></p>
        </div>
        <p v-if="seen.refusals[file.kind]" class="refusal" role="alert">{{ seen.refusals[file.kind] }}</p>
      </div>
    </section>
    <section>
      <h3>What you have done</h3>
      <ol v-if="seen.diary.length">
        <li v-for="(entry, n) in seen.diary" :key="n">
          <small>step {{ entry[0].toLocaleString("en") }}</small><span>{{ entry[1] }}</span>
        </li>
      </ol>
      <p v-else>Nothing yet. Each experiment and each stroke becomes an event of the scenario.</p>
    </section>
  </div>
</template>

<script>
module.exports = {
  props: ["seen", "act"],
  data() {
    return {
      files: [
        { kind: "scenario", label: "Scenario", use: "All that you did, to repeat exactly with", command: "alife run" },
        { kind: "checkpoint", label: "Checkpoint", use: "The world as it is now, to open with", command: "alife view" },
        { kind: "picture", label: "Picture", use: "This view, with its legend", command: "" },
      ],
    };
  },
};
</script>
