// Playback of a video as a sequence of sentences. Dispatches "tick" as time passes, "sentence" when the sentence
// changes, and "jump" when the viewer seeks.

const SEEK_EPSILON = 0.001; // seconds; keeps a seek inside the frame despite the browser's rounding
const REPEAT_MARGIN = 0.08; // seconds before a sentence's end at which it repeats

export class Playback extends EventTarget {
  hasStarted = false;
  isRepeating = false;
  sentenceIndex = 0;
  #pendingTime = null; // seconds to seek to once the metadata has loaded

  constructor(video, sentences) {
    super();
    this.video = video;
    this.sentences = sentences;
    // timeupdate fires only four times a second, which can miss a sign.
    const handleFrame = () => {
      this.#handleTick();
      video.requestVideoFrameCallback(handleFrame);
    };
    video.requestVideoFrameCallback?.(handleFrame);
    video.addEventListener("timeupdate", () => this.#handleTick());
    video.addEventListener("play", () => this.#handleTick());
    video.addEventListener("ended", () => this.isRepeating && this.playSentence(this.sentenceIndex));
    video.addEventListener("loadedmetadata", () => {
      if (this.#pendingTime !== null) video.currentTime = this.#pendingTime;
      this.#pendingTime = null;
    });
  }

  get sentence() {
    return this.sentences[this.sentenceIndex];
  }

  get time() {
    return this.#pendingTime ?? this.video.currentTime;
  }

  // The index in the sentence of the last gloss that has started, or -1.
  get signIndex() {
    return this.sentence.signs.filter(([, start]) => start <= this.time).length - 1;
  }

  play() {
    if (this.video.error) this.loadSource(this.video.src);
    // The promise is rejected if a pause or another source interrupts it. Real failures fire "error".
    this.video.play().catch(() => {});
  }

  togglePlayback() {
    if (this.video.paused || this.video.error) this.play();
    else this.video.pause();
  }

  seek(seconds) {
    this.#setTime(seconds);
    this.#updateSentence();
    this.dispatchEvent(new Event("jump"));
  }

  playSentence(sentenceIndex) {
    this.seek(this.sentences[Math.min(Math.max(sentenceIndex, 0), this.sentences.length - 1)].start + SEEK_EPSILON);
    this.play();
  }

  // Switch to the video at `source`, keeping the current time and the playing state.
  loadSource(source) {
    const wasPlaying = !this.video.paused;
    this.#pendingTime = this.time || null;
    if (this.hasStarted) this.video.preload = "auto";
    this.video.src = source;
    if (wasPlaying) this.video.play().catch(() => {});
  }

  #setTime(seconds) {
    if (this.video.readyState) {
      this.video.currentTime = seconds;
    } else {
      this.#pendingTime = seconds;
      this.video.preload = "auto";
    }
  }

  #handleTick() {
    if (!this.hasStarted && this.video.paused) return;
    const { start, end } = this.sentence;
    if (this.isRepeating && !this.video.paused && this.time >= end - REPEAT_MARGIN) this.#setTime(start + SEEK_EPSILON);
    this.#updateSentence();
  }

  #updateSentence() {
    const sentenceIndex = this.sentences.filter(({ start }) => start <= this.time).length - 1;
    if (sentenceIndex !== this.sentenceIndex || !this.hasStarted) {
      this.sentenceIndex = sentenceIndex;
      this.hasStarted = true;
      this.dispatchEvent(new Event("sentence"));
    }
    this.dispatchEvent(new Event("tick"));
  }
}
