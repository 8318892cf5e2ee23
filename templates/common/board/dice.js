// The checker on the dice page. Browsers offer their own SHA-256 only over https, so it is written out here (FIPS 180-4).
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const turned = (word, bits) => (word >>> bits) | (word << (32 - bits));

function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const message = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  message.setUint32(padded.length - 4, bytes.length * 8);
  let state = START;
  for (let block = 0; block < padded.length; block += 64) {
    const words = Array.from({ length: 16 }, (_, i) => message.getInt32(block + 4 * i));
    for (let i = 16; i < 64; i++) {
      const [x, y] = [words[i - 15], words[i - 2]];
      const spread = (turned(x, 7) ^ turned(x, 18) ^ (x >>> 3)) + (turned(y, 17) ^ turned(y, 19) ^ (y >>> 10));
      words[i] = (words[i - 16] + words[i - 7] + spread) | 0;
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < 64; i++) {
      const first = h + (turned(e, 6) ^ turned(e, 11) ^ turned(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[i] + words[i];
      const second = (turned(a, 2) ^ turned(a, 13) ^ turned(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    state = [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
  }
  return state.flatMap((word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255));
}

function hmac(key, message) {
  const short = key.length > 64 ? sha256(key) : key;
  const masked = (mask) => Array.from({ length: 64 }, (_, i) => (short[i] ?? 0) ^ mask);
  return sha256([...masked(0x5c), ...sha256([...masked(0x36), ...message])]);
}

const utf8 = (text) => new TextEncoder().encode(text);
const hex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

function roll(secret, { entry, index, sides }) {
  const digest = hmac(utf8(secret), utf8(`${Number(entry)}:${Number(index)}`));
  return digest.reduce((remainder, byte) => (remainder * 256 + byte) % sides, 0) + 1;
}

const checker = document.getElementById("checker");
const verdict = document.getElementById("verdict");
const typedSecret = () => document.getElementById("secret").value.trim();
const worded = (phrase, facts) => verdict.dataset[phrase].replace(/\{(\w+)\}/g, (_, name) => facts[name]);

document.getElementById("one-roll").addEventListener("submit", (event) => {
  event.preventDefault();
  const asked = Object.fromEntries(new FormData(event.target));
  verdict.textContent = worded("one", { ...asked, value: roll(typedSecret(), asked) });
});

document.getElementById("every-roll")?.addEventListener("click", () => {
  const rows = document.querySelectorAll("tr[data-entry]");
  const hash = hex(sha256(utf8(typedSecret())));
  const isTheSecret = hash === checker.dataset.hash;
  let wrong = 0;
  for (const row of rows) {
    const value = roll(typedSecret(), row.dataset);
    const mark = value === Number(row.dataset.value) ? "right" : "wrong";
    if (mark === "wrong") wrong++;
    row.querySelector(".mark").textContent = isTheSecret ? worded(mark, { value }) : "";
  }
  const phrase = !isTheSecret ? "wrongSecret" : wrong ? "someWrong" : "allRight";
  verdict.textContent = worded(phrase, { hash, wrong, count: rows.length });
});

checker.hidden = false;
