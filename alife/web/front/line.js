// The line to the world. One request is on its way at a time.
// While the line is lost, what the visitor does is dropped, or it would all land at once.

const SHORTEST_FRAME = 30; // milliseconds
const SETTLING = 400; // after a slider's last move, so that many keys make one event
const LOST_AFTER = 8000; // which doubles while answers take longer
const RETRY_AFTER = 500;
const REFUSED_RETRY_AFTER = 5000;
const HEARTBEAT = 30000; // which tells the server that this tab is still open

export class Refusal extends Error {}

export function randomName() {
  return [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
}

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Line {
  // The screen has size(), show(answer), warn(text) and wantsMore().
  constructor(send, screen) {
    Object.assign(this, { send, screen, sender: randomName(), actions: [], held: [], patience: LOST_AFTER, isOpen: true, isDue: true });
    queueMicrotask(() => this.run());
  }

  // Call one of the world's controls. With no name, just see what is new.
  act(name, ...args) {
    if (name === "aim") this.actions = [...this.actions.filter(([other]) => other !== name), [name, args]];
    else if (name && !this.isLost) this.actions.push(...this.held.splice(0), [name, args]);
    this.isDue = true;
    this.wake?.();
  }

  // Call a control once it has settled, or before the next thing that the visitor does.
  settle(name, ...args) {
    const isSame = ([own, given]) => String([own, given.slice(0, -1)]) === String([name, args.slice(0, -1)]);
    this.held = [...this.held.filter((each) => !isSame(each)), [name, args]];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.held.splice(0).forEach(([own, given]) => this.act(own, ...given)), SETTLING);
  }

  close() {
    this.isOpen = false;
    this.wake?.();
  }

  async run() {
    let shown = null;
    for (let number = 0; this.isOpen; number++) {
      const askedAt = performance.now();
      this.isDue = false;
      const request = { ticket: [this.sender, number], shown, size: this.screen.size(), actions: this.actions.splice(0) };
      const answer = await this.answerTo(request);
      if (!answer) return;
      await this.screen.show(answer).catch(reportError);
      shown = answer.payloads.number;
      if (!this.isDue) await this.rest(askedAt, answer.picture.byteLength || this.screen.wantsMore());
    }
  }

  async answerTo(request) {
    while (this.isOpen) {
      const askedAt = performance.now();
      try {
        const answer = await this.send(request, AbortSignal.timeout(this.patience));
        Object.assign(this, { isLost: false, patience: Math.max(LOST_AFTER, 2 * (performance.now() - askedAt)) });
        return answer;
      } catch (error) {
        const isRefused = error instanceof Refusal;
        if (error.name === "TimeoutError") this.patience = Math.min(2 * this.patience, 8 * LOST_AFTER);
        Object.assign(this, { isLost: true, actions: [] });
        Object.assign(request, { shown: null, actions: [] });
        this.screen.warn(isRefused ? error.message : "The connection is lost. Your world waits, and the controls come back with it.");
        await sleep(isRefused ? REFUSED_RETRY_AFTER : RETRY_AFTER);
      }
    }
  }

  rest(askedAt, isBusy) {
    return new Promise((resolve) => {
      const timers = [setTimeout(() => this.wake(), HEARTBEAT)];
      const wake = (this.wake = () => {
        timers.forEach(clearTimeout);
        resolve();
      });
      // A hidden tab gets no animation frames, so its world waits.
      const delay = askedAt + SHORTEST_FRAME - 8 - performance.now();
      if (isBusy) timers.push(setTimeout(() => requestAnimationFrame(wake), delay));
    });
  }
}
