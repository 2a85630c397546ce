// Writes a zip, without compression. The page does it, so that work can be taken out when Python is stuck.

const CRC_TABLE = Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const crcOf = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);

const short = (number) => [number & 255, (number >>> 8) & 255];
const long = (number) => [...short(number), ...short(number >>> 16)];
const [VERSION, NAMES_IN_UTF8, STORED] = [short(20), short(0x800), short(0)];

function timeOf(date) {
  const time = (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
  const day = (Math.max(0, date.getFullYear() - 1980) << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return [...short(time), ...short(day)];
}

// Each file is a `path`, its `bytes` and its `date`.
export function zipOf(files) {
  const [parts, index] = [[], []];
  let size = 0;
  for (const { path, bytes, date } of files) {
    const name = new TextEncoder().encode(path);
    const sizes = [...long(crcOf(bytes)), ...long(bytes.length), ...long(bytes.length), ...short(name.length)];
    const facts = [...VERSION, ...NAMES_IN_UTF8, ...STORED, ...timeOf(date), ...sizes, ...short(0)];
    const header = Uint8Array.from([...long(0x04034b50), ...facts, ...name]);
    index.push(...long(0x02014b50), ...VERSION, ...facts, ...Array(10).fill(0), ...long(size), ...name);
    parts.push(header, bytes);
    size += header.length + bytes.length;
  }
  const count = short(files.length);
  const end = [...long(0x06054b50), ...long(0), ...count, ...count, ...long(index.length), ...long(size), ...short(0)];
  return new Blob([...parts, Uint8Array.from(index), Uint8Array.from(end)], { type: "application/zip" });
}
