<!-- Time: playing, stepping and going back, with the count. -->
<template>
  <div class="bar transport">
    <button class="main play" @click="act('play', !pace.playing)">
      <svg viewBox="0 0 12 12"><path :d="pace.playing ? 'M2 1h3v10H2zM7 1h3v10H7z' : 'M2 1l9 5-9 5z'"></path></svg>
      {{ pace.playing ? "Pause" : "Play" }}
    </button>
    <button @click="act('step')">Step</button>
    <label class="speed">
      <input type="range" min="0" :max="pace.speeds.length - 1" v-model.number="index"
        aria-label="Speed" @change="act('set_speed', index)">
      <span>{{ index === pace.speeds.length - 1 ? "flat out" : pace.speeds[index] + " a second" }}</span>
    </label>
    <span class="figure">step <b class="step">{{ seen.view.step.toLocaleString("en") }}</b></span>
    <span class="figure"><b class="count">{{ seen.view.count.toLocaleString("en") }}</b>
      {{ seen.view.has_organisms ? "organisms" : "live cells" }}</span>
    <span class="gap"></span>
    <div class="group">
      <button title="Take back the last experiment, stroke or stretch of running" @click="act('undo')">Undo</button>
      <button @click="act('redo')">Redo</button>
    </div>
  </div>
</template>

<script>
module.exports = {
  props: ["seen", "act"],
  data() {
    return { index: this.seen.pace.speeds.indexOf(this.seen.pace.speed) };
  },
  computed: {
    pace() { return this.seen.pace; },
  },
};
</script>
