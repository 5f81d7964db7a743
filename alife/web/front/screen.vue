<!-- The whole page or, for Mesa, only its map. It keeps one request at a time on its way. -->
<template>
  <div class="alife" :class="{ whole: seen.menu }">
    <header v-if="seen.menu">
      <h1>alife</h1>
      <alife-chooser :seen="seen" :act="act"></alife-chooser>
    </header>
    <div class="columns" :class="{ 'with-side': seen.menu }">
      <section class="stage panel">
        <alife-transport v-if="seen.pace" :seen="seen" :act="act"></alife-transport>
        <alife-world-map :seen="seen" :act="act" :join="join"></alife-world-map>
      </section>
      <aside v-if="seen.laws" class="panel">
        <nav role="tablist">
          <button v-for="name in tabs" :key="name" role="tab" :aria-selected="String(name === tab)"
            @click="tab = name">{{ name }}</button>
        </nav>
        <div class="sheet">
          <alife-card v-show="tab === 'Inspect'" :seen="seen" :act="act"></alife-card>
          <alife-experiments v-show="tab === 'Experiment'" :seen="seen" :act="act"></alife-experiments>
          <alife-keeping v-show="tab === 'Keep'" :seen="seen" :act="act"></alife-keeping>
        </div>
      </aside>
      <aside v-else-if="seen.card" class="over panel sheet">
        <alife-card :seen="seen" :act="act"></alife-card>
      </aside>
      <section v-if="seen.charts" class="charts">
        <alife-chart v-for="chart in seen.charts" :key="chart.title" :chart="chart"></alife-chart>
      </section>
    </div>
  </div>
</template>

<script>
module.exports = {
  data() {
    return { seen: Object.freeze({}), tabs: ["Inspect", "Experiment", "Keep"], tab: "Experiment" };
  },
  created() {
    this.line = { actions: [], map: null, isFirst: true, isAsking: false, askedAt: 0, timer: null };
  },
  beforeDestroy() {
    clearTimeout(this.line.timer);
    this.line.map = null;
  },
  watch: {
    news() { this.act(); },
  },
  methods: {
    join(map) {
      this.line.map = map;
    },
    // Call one of the world's controls. With no name, just see what is new.
    act(name, ...args) {
      if (name) this.line.actions.push([name, args]);
      this.line.isDue = true;
      if (!this.line.isAsking) this.request();
    },
    request() {
      const line = this.line;
      if (!line.map) return;
      clearTimeout(line.timer);
      try {
        this.ask({ size: line.map.size(), actions: line.actions.splice(0), is_first: line.isFirst });
      } catch (error) {
        console.debug("alife: the kernel has gone", error); // as it does when the tab closes
      }
      Object.assign(line, { isFirst: false, isDue: false, isAsking: true, askedAt: Date.now() });
      line.timer = setTimeout(() => {
        line.isFirst = true;
        this.request();
      }, LOST_AFTER);
    },
    async jupyter_show(sights, [picture, file]) {
      const line = this.line;
      try {
        if (picture.byteLength && line.map) await line.map.draw(picture);
      } finally {
        this.takeIn(sights, file);
      }
      clearTimeout(line.timer);
      line.isAsking = false;
      const view = this.seen.view || {};
      if (line.isDue) {
        this.request();
      } else if (picture.byteLength || view.is_moving || view.is_working || this.seen.is_waiting) {
        // A hidden tab gets no animation frames, so its world waits.
        const next = () => requestAnimationFrame(() => line.isAsking || this.request());
        line.timer = setTimeout(next, line.askedAt + SHORTEST_FRAME - 8 - Date.now());
      }
    },
    takeIn(sights, file) {
      const before = this.seen.card;
      if (sights.card && (!before || before.id !== sights.card.id)) this.tab = "Inspect";
      this.seen = Object.freeze({ ...this.seen, ...sights }); // frozen, so Vue does not track it
      if (sights.file_name) {
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([file]));
        link.download = sights.file_name;
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000);
      }
    },
  },
};

const SHORTEST_FRAME = 30; // milliseconds
const LOST_AFTER = 10000; // a request can go missing when the connection breaks
</script>
