// The webcam: its live preview, and one recording at a time.

export class Camera {
  stream;
  #video;
  #recorder;
  #recordingPromise;

  constructor(video) {
    this.#video = video;
  }

  // Open the camera. Resolve to an error message, which is empty on success.
  async open() {
    try {
      this.stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720, frameRate: 25 } });
      return "";
    } catch {
      return isSecureContext
        ? "There is no camera, or this site may not use it. Allow it in the browser, and reload."
        : "A browser gives the camera only to a site that is reached by HTTPS.";
    }
  }

  close() {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
    this.stream = undefined;
  }

  showLive() {
    Object.assign(this.#video, { srcObject: this.stream, controls: false });
  }

  showFile(file) {
    URL.revokeObjectURL(this.#video.src);
    Object.assign(this.#video, { srcObject: null, src: URL.createObjectURL(file), controls: true });
  }

  // Start recording. The video's clock starts at the next frame, but the start event fires only once that frame has
  // been encoded.
  startRecording() {
    const mimeType = ["video/webm;codecs=vp8", "video/mp4"].find((type) => MediaRecorder.isTypeSupported(type));
    const [recorder, chunks] = [new MediaRecorder(this.stream, { mimeType, videoBitsPerSecond: 6_000_000 }), []];
    recorder.ondataavailable = ({ data }) => chunks.push(data);
    this.#recorder = recorder;
    this.#recordingPromise = new Promise((resolve) => (recorder.onstop = () => resolve({ chunks, mimeType })));
    recorder.start(1000);
  }

  // Stop recording, and resolve to a File called `name` plus the format's extension.
  async stopRecording(name) {
    setTimeout(() => this.#recorder.stop(), 800); // stopping discards frames that are not yet encoded
    const { chunks, mimeType } = await this.#recordingPromise;
    return new File(chunks, `${name}.${mimeType.match(/webm|mp4/)}`, { type: mimeType });
  }
}
