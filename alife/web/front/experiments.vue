<!-- The climate, a strike and an invasion. The world checks each value, and says why it refuses. -->
<template>
  <div class="experiments parts">
    <section class="wide">
      <h3>Climate</h3>
      <div class="chips">
        <button v-for="(each, n) in laws.bands" :key="n" :aria-pressed="String(n === band)" @click="picked = n">
          <i :style="{ background: each.colour }"></i><span>{{ each.name }}</span>
        </button>
      </div>
      <div v-for="row in rows" :key="row.id">
        <div class="line">
          <span>{{ row.label }}</span>
          <input v-if="row.top" type="range" min="0" :max="row.top" :step="row.top / 100" :value="row.slid"
            :aria-label="row.label + ' slider'" @input="type(row, $event)" @change="send(row, $event)">
          <input :class="row.top ? 'number' : 'gap'" :value="row.text" :aria-label="row.label" maxlength="1000"
            :inputmode="row.top ? 'decimal' : 'text'" spellcheck="false" autocapitalize="off"
            :aria-invalid="String(Boolean(refusals[row.id]))" @input="type(row, $event)" @change="send(row, $event)">
        </div>
        <p v-if="refusals[row.id]" class="refusal" role="alert">{{ refusals[row.id] }}</p>
      </div>
    </section>
    <form v-if="laws.levels" aria-label="Strike" @submit.prevent="act('strike', strike.share + '%', strike.band, strike.level)">
      <h3>Strike</h3>
      <div class="line">
        <span>Kill</span>
        <input type="range" min="5" max="100" step="5" v-model="strike.share" aria-label="Share">
        <output class="number">{{ strike.share }}%</output>
      </div>
      <div class="line">
        <select v-model="strike.level" aria-label="Level">
          <option :value="null">any level</option>
          <option v-for="n in laws.levels" :key="n" :value="n">level {{ n }}</option>
        </select>
        <select v-model="strike.band" aria-label="Band" class="gap">
          <option :value="null">everywhere</option>
          <option v-for="(each, n) in laws.bands" :key="n" :value="n">{{ each.name }}</option>
        </select>
        <button>Strike</button>
      </div>
      <p v-if="refusals.strike" class="refusal" role="alert">{{ refusals.strike }}</p>
    </form>
    <form v-if="laws.levels" aria-label="Invaders"
      @submit.prevent="act('invade', invaders.n, invaders.level, invaders.learner, invaders.band)">
      <h3>Invaders</h3>
      <div class="line">
        <input v-model="invaders.n" class="number" inputmode="numeric" maxlength="30" aria-label="How many"
          :aria-invalid="String(Boolean(refusals.invade))">
        <select v-model="invaders.level" aria-label="Level">
          <option v-for="n in laws.levels" :key="n" :value="n">level {{ n }}</option>
        </select>
        <select v-model="invaders.learner" aria-label="Learner" class="gap">
          <option v-for="(name, n) in laws.learners" :key="n" :value="name">{{ name || "usual learner" }}</option>
        </select>
      </div>
      <div class="line">
        <select v-model="invaders.band" aria-label="Band" class="gap">
          <option :value="null">anywhere</option>
          <option v-for="(each, n) in laws.bands" :key="n" :value="n">{{ each.name }}</option>
        </select>
        <button>Place</button>
      </div>
      <p v-if="refusals.invade" class="refusal" role="alert">{{ refusals.invade }}</p>
    </form>
  </div>
</template>

<script>
module.exports = {
  props: ["seen", "act"],
  data() {
    return blank(this.seen.laws);
  },
  computed: {
    laws() { return this.seen.laws; },
    refusals() { return this.seen.refusals; },
    opened() { return this.seen.n_opened; },
    band() { return Math.min(this.picked, this.laws.bands.length - 1); },
    rows() {
      return KEYS.filter(([key]) => this.laws.levels || key !== "light").map(([key, label, top]) => {
        const id = `${key} ${this.band}`, now = this.laws.bands[this.band][key];
        const text = id in this.typed ? this.typed[id] : String(top ? +now.toPrecision(4) : now);
        return { id, key, label, text, top: top && Math.max(top, now), slid: +text >= 0 ? +text : now };
      });
    },
  },
  watch: {
    opened() { Object.assign(this, blank(this.laws)); },
    laws(now, before) {
      const isSame = ([id]) => {
        const [key, band] = id.split(" ");
        return (now.bands[band] || {})[key] === (before.bands[band] || {})[key];
      };
      this.typed = Object.fromEntries(Object.entries(this.typed).filter(isSame));
    },
  },
  methods: {
    type(row, event) { this.typed = { ...this.typed, [row.id]: event.target.value }; },
    send(row, event) { this.act("set_band", this.band, row.key, event.target.value); },
  },
};

const KEYS = [["light", "Light", 3], ["spores", "Spores", 0.5], ["rule", "Rule", 0]]; // with a slider's top

function blank(laws) {
  return {
    picked: Math.floor(laws.bands.length / 2),
    typed: {}, // by control, what stands in it until the world has taken it
    strike: { share: "50", level: null, band: null },
    invaders: { n: "20", level: Math.min(3, laws.levels), learner: laws.learners[0], band: null },
  };
}
</script>
