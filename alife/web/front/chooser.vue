<!-- Which world: a scenario, one of its variants, and a seed. -->
<template>
  <form class="chooser bar" @submit.prevent="open">
    <label>Scenario
      <select v-model="entry" @change="variant = seed = null">
        <option v-for="(each, n) in seen.menu" :key="n" :value="n">{{ each.name }}</option>
      </select>
    </label>
    <label v-if="listed.variants.length">Variant
      <select v-model="variant">
        <option :value="null">none</option>
        <option v-for="(name, n) in listed.variants" :key="n" :value="n">{{ name }}</option>
      </select>
    </label>
    <label v-if="listed.has_seed">Seed
      <input :value="seed" @input="seed = $event.target.value.trim() || null" class="seed" maxlength="30"
        inputmode="numeric" placeholder="its own" :aria-invalid="String(Boolean(refusal))">
    </label>
    <button :class="{ main: !isOpen }" :disabled="seen.is_opening">{{ isOpen ? "Restart" : "Open" }}</button>
    <span v-if="refusal" class="gap refusal" role="alert">{{ refusal }}</span>
    <span v-else class="gap news" :title="listed.about">{{ listed.about }}</span>
  </form>
</template>

<script>
module.exports = {
  props: ["seen", "act"],
  data() {
    return { entry: 0, variant: null, seed: null, tried: null, ...this.seen.chosen };
  },
  computed: {
    listed() { return this.seen.menu[this.entry]; },
    chosen() { return this.seen.chosen; },
    wanted() { return [this.entry, this.variant, this.listed.has_seed ? this.seed : null]; },
    refusal() { return [null, String(this.wanted)].includes(this.tried) && this.seen.refusals.world; },
    isOpen() {
      const chosen = this.chosen || {};
      const isSeed = this.seed === null || this.seed === chosen.seed;
      return this.entry === chosen.entry && this.variant === chosen.variant && isSeed;
    },
  },
  methods: {
    open() {
      this.tried = String(this.wanted);
      this.act("open", ...this.wanted);
    },
  },
  watch: {
    chosen({ entry, variant, seed }, before) {
      const now = JSON.stringify([entry, variant, seed]);
      if (!before || now !== JSON.stringify([before.entry, before.variant, before.seed])) {
        Object.assign(this, { entry, variant, seed });
      }
    },
  },
};
</script>
