<!-- The organism that is followed, or was until it died. -->
<template>
  <div class="card">
    <div v-if="card" class="parts">
      <section>
        <div class="bar">
          <h2 class="gap">Organism {{ card.id }}</h2>
          <button @click="act('let_go')">{{ card.fate ? "Close" : "Let go" }}</button>
        </div>
        <p v-if="card.fate" class="fate">{{ card.fate }} This is how it was at step {{ card.step.toLocaleString("en") }}.</p>
        <div class="portrait">
          <svg viewBox="-1 -1 2 2" role="img" aria-label="Its body" :class="{ gone: card.fate }">
            <g :transform="'scale(' + 1 / card.reach + ')'">
              <path :d="card.body.map((part) => part[0]).join('')" stroke="#23272e" stroke-width="1.16"></path>
              <path v-for="part in card.body" :key="part[1]" :d="part[0]" :stroke="part[1]" stroke-width="0.94"></path>
            </g>
          </svg>
          <dl><div v-for="pair in card.facts" :key="pair[0]"><dt>{{ pair[0] }}</dt><dd :title="pair[1]">{{ pair[1] }}</dd></div></dl>
        </div>
        <p v-if="card.key.length" class="roles">
          <span v-for="pair in card.key" :key="pair[1]"><i :style="{ background: pair[1] }"></i>{{ pair[0] }}</span>
        </p>
        <dl v-if="card.diet"><div><dt>diet</dt><dd>{{ card.diet }}</dd></div></dl>
      </section>
      <section v-if="card.genome" class="genome">
        <h3>Genome <small v-if="card.genome.length">{{ card.genome.filter((rule) => rule.is_at_work).length }} of {{ card.genome.length }} at work (dotted)</small></h3>
        <p v-if="!card.genome.length">It has no rules.</p>
        <ol>
          <li v-for="(rule, index) in card.genome" :key="index" :class="{ working: rule.is_at_work }">
            <i :style="rule.is_at_work ? { background: rule.colour } : {}" :title="rule.is_at_work ? 'at work' : null"></i>
            <span>{{ rule.condition }} <b>→ {{ rule.outcome }}</b></span>
          </li>
        </ol>
      </section>
      <section>
        <h3>Genes</h3>
        <dl class="two"><div v-for="pair in card.genes" :key="pair[0]"><dt :title="pair[0]">{{ pair[0] }}</dt><dd>{{ pair[1] }}</dd></div></dl>
      </section>
      <section class="wide">
        <h3>What it has learned</h3>
        <pre>{{ card.learned }}</pre>
      </section>
    </div>
    <div v-else-if="seen.view.has_organisms" class="empty">
      <p>Click or tap an organism to follow it, and see its body, its genes and what it has learned.</p>
      <button @click="act('pick_largest')">Follow the largest</button>
    </div>
    <p v-else class="empty">This is the bare automaton, which has no organisms.</p>
  </div>
</template>

<script>
module.exports = {
  props: ["seen", "act"],
  computed: {
    card() { return this.seen.card; },
  },
};
</script>
