<!-- The picture with its marks, the mouse and fingers on it, and the controls of the view. -->
<template>
  <div class="world-map" :class="{ bare: !seen.menu }">
    <div ref="frame" class="frame" :class="tool" tabindex="0" aria-label="The world"
      @pointerdown.stop="press" @pointermove="move" @pointerup="release" @pointercancel="cancel"
      @mousedown.stop @touchstart.stop @contextmenu.prevent.stop @wheel.prevent="wheel" @keydown="key">
      <canvas ref="canvas"></canvas>
      <svg v-if="marks" :style="{ stroke: marks.colour }">
        <path :d="marks.rays" stroke-width="1"></path>
        <path :d="marks.tips" :stroke-width="Math.max(2 * marks.tip * marks.scale, 3)"></path>
        <path :d="marks.body" class="rim" :stroke-width="Math.max(2 * marks.dot * marks.scale, 3) + 3"></path>
        <path :d="marks.body" :stroke-width="Math.max(2 * marks.dot * marks.scale, 3)"></path>
        <path v-if="stroke.length" class="stroke" :d="'M' + stroke.join('L') + 'h0'"
          :stroke-width="(2 * reach + 1) * marks.scale"></path>
      </svg>
      <span v-for="(label, n) in marks ? marks.labels : []" :key="n" class="band" :style="place(label)">
        <i :style="{ background: label.colour }"></i>{{ label.name }} <small>{{ label.rule }}</small>
      </span>
      <div v-if="notice" class="notice" role="status">{{ notice }}</div>
      <div v-if="news" :key="news" class="notice passing" role="status">{{ news }}</div>
    </div>
    <div v-if="view" class="bar">
      <div class="group">
        <button :aria-pressed="String(!view.globe)" @click="act('project', false)">Map</button>
        <button :aria-pressed="String(view.globe)" @click="act('project', true)">Globe</button>
      </div>
      <button v-if="view.globe" :aria-pressed="String(view.turning)"
        @click="act('turn', !view.turning)">Turn</button>
      <div class="group">
        <button aria-label="Zoom out" @click="zoom(1 / 1.6)">−</button>
        <button aria-label="Zoom in" @click="zoom(1.6)">+</button>
        <button @click="act('show_all')">Fit</button>
      </div>
      <label v-if="view.has_organisms">Colour by
        <select @change="act('colour', $event.target.selectedIndex)">
          <option v-for="name in view.colourings" :key="name" :selected="name === view.colour">{{ name }}</option>
        </select>
      </label>
      <span class="gap"></span>
      <select v-if="tool !== 'look'" v-model.number="reach" aria-label="Pen">
        <option :value="0">fine</option><option :value="2">medium</option><option :value="6">broad</option>
      </select>
      <div v-if="seen.tool" class="group">
        <button v-for="name in ['Look', 'Draw', 'Erase']" :key="name"
          :aria-pressed="String(tool === name.toLowerCase())"
          @click="act('take_tool', name.toLowerCase())">{{ name }}</button>
      </div>
    </div>
    <p v-if="seen.refusals && seen.refusals.pen" class="refusal" role="alert">{{ seen.refusals.pen }}</p>
    <div v-if="view" class="legend">
      <b>{{ view.legend.title }}</b>
      <span v-for="(entry, n) in view.legend.entries" :key="n"><i :style="{ background: entry[1] }"></i>{{ entry[0] }}</span>
    </div>
    <p v-if="view && view.is_error" class="refusal" role="alert">{{ view.message }}</p>
  </div>
</template>

<script>
module.exports = {
  props: ["seen", "act", "join"],
  data() {
    return { stroke: [], reach: 2 };
  },
  computed: {
    view() { return this.seen.view; },
    marks() { return this.seen.overlay; },
    tool() { return this.seen.tool || "look"; },
    news() { return this.view && !this.view.is_error && this.view.message; },
    notice() {
      if (this.seen.is_slow) return "Working. What runs here for the first time is compiled, which can take a minute.";
      const refused = this.seen.refusals && this.seen.refusals.world;
      return this.seen.is_opening || !(this.view || refused) ? "Opening…" : "";
    },
  },
  mounted() {
    this.held = new Map(); // where each pointer that is down was last
    this.join(this);
    new ResizeObserver(() => this.$refs.frame && this.$refs.frame.clientWidth && this.act())
      .observe(this.$refs.frame);
  },
  methods: {
    size() {
      return [this.$refs.frame.clientWidth, this.$refs.frame.clientHeight];
    },
    async draw(png) {
      const picture = await createImageBitmap(new Blob([png], { type: "image/png" }));
      const canvas = this.$refs.canvas;
      if (!canvas) return;
      if (canvas.width !== picture.width) canvas.width = picture.width;
      if (canvas.height !== picture.height) canvas.height = picture.height;
      canvas.getContext("2d").drawImage(picture, 0, 0);
      picture.close();
    },
    // Beside the world if there is room, and over it if not.
    place(label) {
      const side = label.edge > 190 ? { right: `calc(100% - ${label.edge - 10}px)` } : { left: "8px" };
      return { top: label.y + "px", ...side };
    },
    point(event) {
      const box = this.$refs.frame.getBoundingClientRect();
      const within = (value, side) => Math.round(Math.min(Math.max(value, 0), side - 1));
      return [within(event.clientX - box.left, box.width), within(event.clientY - box.top, box.height)];
    },
    zoom(factor) {
      this.act("zoom", factor, ...this.size().map((side) => Math.round(side / 2)));
    },
    wheel(event) {
      const pixels = Math.max(-300, Math.min(event.deltaY * (event.deltaMode ? 30 : 1), 300));
      this.act("zoom", Math.exp(-pixels / 400), ...this.point(event));
    },
    key(event) {
      if (event.ctrlKey || event.metaKey) return;
      if (ARROWS[event.key]) this.act("pan", ...ARROWS[event.key]);
      else if ("+=-".includes(event.key)) this.zoom(event.key === "-" ? 1 / 1.6 : 1.6);
      else if (event.key === " " && this.seen.pace) this.act("play", !this.seen.pace.playing);
      else return;
      event.preventDefault();
      event.stopPropagation();
    },
    press(event) {
      const point = this.point(event), isAlone = !this.held.size;
      this.$refs.frame.setPointerCapture(event.pointerId);
      this.held.set(event.pointerId, point);
      // A second finger turns a click or a stroke into a pinch.
      this.isClick = isAlone && event.button === 0 && this.tool === "look";
      this.stroke = isAlone && event.button === 0 && this.tool !== "look" ? [point] : [];
    },
    move(event) {
      const last = this.held.get(event.pointerId), point = this.point(event);
      if (!last) return;
      const [right, down] = [last[0] - point[0], last[1] - point[1]];
      if (Math.hypot(right, down) <= (this.isClick ? SLACK : 0)) return;
      this.isClick = false;
      this.held.set(event.pointerId, point);
      const other = [...this.held.values()].find((each) => each !== point);
      if (other) {
        const apart = (each) => Math.max(Math.hypot(each[0] - other[0], each[1] - other[1]), 20);
        this.act("zoom", apart(point) / apart(last), ...other);
      } else if (!this.stroke.length) {
        this.act("pan", right, down);
      } else if (this.stroke.length < MAX_POINTS) {
        this.stroke.push(point);
      }
    },
    release(event) {
      if (!this.held.has(event.pointerId)) return;
      if (this.stroke.length) {
        this.act("paint", this.stroke.map((point) => [...point]), this.reach, this.tool === "draw");
      } else if (this.isClick) {
        this.act("pick", ...this.point(event), event.pointerType === "touch" ? 20 : 8);
      }
      this.cancel(event);
    },
    cancel(event) {
      this.held.delete(event.pointerId);
      this.stroke = [];
      this.isClick = false;
    },
  },
};

const SLACK = 5; // pixels that a pointer may wander in a click
const MAX_POINTS = 5000;
const ARROWS = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] };
</script>
