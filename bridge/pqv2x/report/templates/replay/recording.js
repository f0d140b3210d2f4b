// Unpacks a recording, and says where its stations were. bridge/pqv2x/recording.py has the fields.
const page = JSON.parse(document.getElementById("replay-recorded").textContent);

async function unpack(text) {
  const packed = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = bytes.indexOf("\n".charCodeAt(0));
  return [JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), bytes.subarray(end + 1)];
}

class Recording {
  static async of(clip) {
    return new Recording(...(await unpack(page.recordings[clip.run])));
  }

  constructor(described, states) {
    Object.assign(this, described);
    let start = 0;
    for (const frame of this.frames) {
      frame.states = states.subarray(start, (start += frame.receivers.length * frame.stations.length));
      frame.columns = new Map(frame.stations.map((station, column) => [station, column]));
    }
  }

  // A station's number can differ between two runs, and its name cannot.
  name(station) {
    return this.names[station][0];
  }

  isRoadside(station) {
    return this.names[station][1] === "rsu";
  }

  title(station) {
    return this.isRoadside(station) ? this.name(station) : `Car ${this.name(station).replace(/^car\./, "")}`;
  }

  frameAt(time) {
    return this.frames.findLast((frame) => frame.time <= time + 1e-6) ?? this.frames[0];
  }

  // In metres, on a straight line between two frames. Undefined if the station is not in the frame.
  place(station, time) {
    const frame = this.frameAt(time);
    const next = this.frames[this.frames.indexOf(frame) + 1];
    const [from, to] = [frame, next].map((each) => {
      const column = each?.columns.get(station);
      if (column === undefined) return undefined;
      const [x, y] = [each.x_dm[column] / 10 + this.centre[0], each.y_dm[column] / 10 + this.centre[1]];
      return { x, y, heading: each.heading_deg[column] };
    });
    if (!from || !to) return from;
    const part = Math.max(time - frame.time, 0) / (next.time - frame.time);
    return { ...from, x: from.x + part * (to.x - from.x), y: from.y + part * (to.y - from.y) };
  }

  // Each station within the receiver's range, and `tracked` or the cause. Null if it was not recorded.
  neighbours(receiver, time, trust) {
    const frame = this.frameAt(time);
    const row = frame.receivers.indexOf(receiver);
    if (row < 0) return null;
    const states = frame.stations.map((station, column) => {
      const state = (frame.states[row * frame.stations.length + column] >> (4 * trust)) & 15;
      return state && [station, page.states[state]];
    });
    return new Map(states.filter(Boolean));
  }
}
