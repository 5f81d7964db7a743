// The line to the world. One request is on its way at a time, and is sent until it is answered.

const SHORTEST_FRAME = 30; // milliseconds
const LOST_AFTER = 8000;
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
    Object.assign(this, { send, screen, sender: randomName(), actions: [], isOpen: true, isDue: true });
    queueMicrotask(() => this.run());
  }

  // Call one of the world's controls. With no name, just see what is new.
  act(name, ...args) {
    if (name) this.actions.push([name, args]);
    this.isDue = true;
    this.wake?.();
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
      shown = answer.sights.number;
      if (!this.isDue) await this.rest(askedAt, answer.picture.byteLength || this.screen.wantsMore());
    }
  }

  async answerTo(request) {
    while (this.isOpen) {
      try {
        return await this.send(request, AbortSignal.timeout(LOST_AFTER));
      } catch (error) {
        const isRefused = error instanceof Refusal;
        this.screen.warn(isRefused ? error.message : "The connection is lost. Your world waits, and this keeps trying.");
        request.shown = null;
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
