<!-- Lines against time, in a square that is stretched to fit. Dashes mark events. -->
<template>
  <figure class="chart panel">
    <figcaption>{{ chart.title }}</figcaption>
    <div class="plot">
      <div class="scale"><span v-for="share in [1, 0.5, 0]" :key="share">{{ shown(share * chart.top) }}</span></div>
      <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" :aria-label="chart.title">
        <path class="grid" d="M0 0H1000M0 500H1000M0 1000H1000"></path>
        <path class="tick" :d="chart.ticks.map((x) => 'M' + x + ' 0V1000').join('')"></path>
        <polyline v-for="(line, n) in chart.lines" :key="n" :points="line.points" :stroke="line.colour"></polyline>
      </svg>
      <div class="steps"><span>step {{ shown(chart.first) }}</span><span>{{ shown(chart.last) }}</span></div>
    </div>
    <ul :class="{ two: chart.lines.every((line) => line.name.length < 3) }">
      <li v-for="(line, n) in chart.lines" :key="n" :title="line.name">
        <i :style="{ background: line.colour }"></i><span>{{ line.name }}</span><small>{{ shown(line.now) }}</small>
      </li>
    </ul>
  </figure>
</template>

<script>
module.exports = {
  props: ["chart"],
  methods: {
    shown(number) { return number.toLocaleString("en"); },
  },
};
</script>
