// Draws status.json. All that comes from the agent goes into text nodes, never into markup.

const POLL_MILLIS = 2000;
const PATIENCE_MILLIS = 10000;
const COLOURS = 8;
const NONE = '–';
const TONES = {
  running: 'good', waiting: 'good', healthy: 'good', listening: 'good',
  'no-answer': 'warn', paused: 'warn', disabled: 'warn', inactive: 'warn',
  failing: 'bad', 'circuit-open': 'bad', unavailable: 'bad', 'not-responding': 'bad',
};

function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children.flat(Infinity).filter(child => child != null && child !== false));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const number = value => value == null ? NONE : Math.round(value).toLocaleString('en');
const short = value => value.toLocaleString('en', {notation: 'compact', maximumFractionDigits: 1});
const cell = (...content) => html('td', {}, content);
const figure = (...content) => html('td', {class: 'figure'}, content);
const badge = state => html('span', {class: `badge ${TONES[state] ?? 'quiet'}`}, state.replace('-', ' '));
const note = (columns, tone, ...content) =>
  html('tr', {class: 'note'}, html('td', {colspan: columns, class: tone}, content));

function span(seconds) {
  if (seconds == null) return NONE;
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([size]) => seconds >= 2 * size) ?? [1, 's'];
  return `${Math.max(0, Math.round(seconds / size))} ${unit}`;
}

// Times go by the agent's clock, which may not be the viewer's.
const since = (status, time) => (Date.parse(status.now) - Date.parse(time)) / 1000;
const ago = (status, time) => time == null ? NONE : `${span(since(status, time))} ago`;

// A heading that starts with > is that of figures.
function table(headings, rows) {
  const head = headings.map(text =>
    html('th', text.startsWith('>') ? {class: 'figure'} : {}, text.replace('>', '')));
  return html('table', {}, html('thead', {}, html('tr', {}, head)), html('tbody', {}, rows));
}

const problem = (columns, error) => error && note(columns, 'bad', error);

function progress({table, rows, fraction, secondsLeft}) {
  return note(9, 'quiet',
    fraction != null && html('progress', {value: fraction}),
    `${number(rows)} rows, now of ${table}`,
    secondsLeft != null && `, about ${span(secondsLeft)} left`);
}

function pipelines(status) {
  return status.pipelines.length > 0 && table(
    ['Pipeline', 'State', '>Sent', '>Rows/s', '>Backlog', '>Lag', '>Rejects', '>Last batch', '>Next run'],
    status.pipelines.map((pipeline, i) => [
      html('tr', {},
        cell(html('strong', {class: `swatch series${i % COLOURS}`}, pipeline.name),
          html('small', {}, `${pipeline.from} → ${pipeline.to}, ${pipeline.strategy.replace('-', ' ')}`)),
        cell(badge(pipeline.stale && !pipeline.error ? 'no-answer' : pipeline.state)),
        figure(number(pipeline.rowsSent)),
        figure(number(pipeline.rowsPerSecond)),
        figure(number(pipeline.backlog)),
        figure(span(pipeline.lagSeconds)),
        figure(html('span', pipeline.rejects > 0 ? {class: 'badge bad'} : {}, number(pipeline.rejects))),
        figure(ago(status, pipeline.lastBatch)),
        figure(pipeline.nextRun == null ? NONE : `in ${span(-since(status, pipeline.nextRun))}`)),
      pipeline.progress?.rows >= 10000 && progress(pipeline.progress),
      problem(9, pipeline.error),
    ]));
}

// The top of an axis: a round number whose half is round too.
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * [1, 2, 3, 4, 5, 6, 8, 10].find(factor => power * factor >= value);
}

function throughput(status, width) {
  if (status.pipelines.length === 0) return false;
  const [left, top, bottom, height] = [44, 8, 132, 152];
  const minutes = Math.max(1, Math.ceil(status.pipelines[0].throughput.length * status.stepSeconds / 60));
  const steps = minutes * 60 / status.stepSeconds;
  const stepWidth = (width - left) / steps;
  // For each step, the newest first, the rate of each pipeline.
  const rates = Array.from({length: steps}, (_, age) =>
    status.pipelines.map(pipeline => (pipeline.throughput.at(-1 - age) ?? 0) / status.stepSeconds));
  const most = roundUp(Math.max(...rates.map(step => step.reduce((a, b) => a + b))));
  const y = rate => bottom - (bottom - top) * rate / most;

  const grid = [0, most / 2, most].map(rate => [
    svg('line', {x1: left, x2: width, y1: y(rate), y2: y(rate)}),
    svg('text', {x: left - 8, y: y(rate) + 4, 'text-anchor': 'end'}, short(rate)),
  ]);
  const times = Array.from({length: minutes + 1}, (_, age) => svg('text', {
    x: width - (width - left) * age / minutes, y: height - 4,
    'text-anchor': age === 0 ? 'end' : age === minutes ? 'start' : 'middle',
  }, age === 0 ? 'now' : `−${age} min`));
  const bars = rates.map((step, age) => {
    let base = bottom;
    return step.map((rate, i) => {
      if (rate === 0) return null;
      const tall = Math.max(1, bottom - y(rate));
      base -= tall;
      return svg('rect',
        {class: `series${i % COLOURS}`, x: width - (age + 1) * stepWidth, y: base, width: stepWidth * 0.8, height: tall},
        svg('title', {}, `${status.pipelines[i].name}: ${short(rate)} a second`));
    });
  });
  return svg('svg', {width, height, role: 'img', 'aria-label': 'Rows sent a second, by pipeline'}, grid, times, bars);
}

function probes(status) {
  const probed = status.pipelines.filter(pipeline => pipeline.probe);
  return probed.length > 0 && table(['Pipeline', 'Health', 'Value', '>Last look'],
    probed.map(({name, probe}) => [
      html('tr', {},
        cell(name),
        cell(badge(probe.health)),
        cell(html('code', {}, probe.value.map(value => value ?? 'NULL').join(', ') || NONE)),
        figure(ago(status, probe.lastLook))),
      probe.consecutiveErrors > 0 && note(4, 'bad', `${probe.lastError} (${probe.consecutiveErrors} in a row)`),
    ]));
}

// The lines that lead to a node, whose global name is its parent's, a dot and its own.
function branch(name, names) {
  const parts = name.split('.');
  return parts.slice(1).map((_, level) => {
    const parent = `${parts.slice(0, level + 1).join('.')}.`;
    const own = parent + parts[level + 1];
    const more = names.slice(names.indexOf(name) + 1)
      .some(other => other.startsWith(parent) && other !== own && !other.startsWith(`${own}.`));
    return level === parts.length - 2 ? (more ? '├ ' : '└ ') : (more ? '│ ' : '  ');
  }).join('');
}

// One tree of all that the agent's nodes know. Only a node's parent knows how far behind it is.
function nodes(status) {
  const members = new Map();
  for (const member of status.nodes.flatMap(node => node.tree)) {
    if (members.get(member.name)?.rowsBehind == null) members.set(member.name, member);
  }
  const names = [...members.keys()].sort();
  const tree = names.map(name => members.get(name)).map(({name, description, active, rowsBehind, lastContact}) =>
    html('tr', {},
      cell(html('span', {class: 'branch'}, branch(name, names)), html('strong', {}, name.split('.').at(-1)), ' ',
        html('span', {class: 'quiet'}, description), ' ', !active && badge('inactive')),
      figure(number(rowsBehind)),
      figure(rowsBehind != null && lastContact == null ? 'never' : ago(status, lastContact))));
  const own = status.nodes.map(node => [
    !node.running && !node.error && note(3, 'quiet', `${node.name} is not running`),
    node.rowsUnsent > 0 && note(3, 'quiet', `${node.name} has ${number(node.rowsUnsent)} rows to send to its parent`),
    node.changesKept > 0 && note(3, 'bad', `${node.name} keeps ${number(node.changesKept)} changes that it could not apply`),
    node.stale && note(3, 'warn', `${node.name}'s database has not answered, so its figures are older`),
    problem(3, node.error && `${node.name}: ${node.error}`),
  ]);
  return status.nodes.length > 0 && table(['Node', '>Rows behind', '>Last contact'], [tree, own]);
}

function receivers(status) {
  return status.receivers.length > 0 && table(['Receiver', 'State', 'Address'],
    status.receivers.map(receiver => [
      html('tr', {}, cell(receiver.name), cell(badge(receiver.url ? 'listening' : 'idle')), cell(receiver.url ?? NONE)),
      problem(3, receiver.error),
    ]));
}

function rejects(status) {
  const rejecting = status.pipelines.filter(pipeline => pipeline.rejects > 0);
  return rejecting.length > 0 && table(['Pipeline', 'Table', 'Key', 'Column', 'Reason'],
    rejecting.map(pipeline => [
      pipeline.firstRejects.map(reject => html('tr', {},
        cell(pipeline.name), cell(reject.table), cell(html('code', {}, reject.key)), cell(reject.column), cell(reject.reason))),
      pipeline.rejects > pipeline.firstRejects.length && note(5, 'quiet',
        `and ${number(pipeline.rejects - pipeline.firstRejects.length)} more, which "rejects list" shows`),
    ]));
}

function showVerdict(tone, text) {
  const verdict = document.getElementById('verdict');
  verdict.className = `badge ${tone}`;
  verdict.textContent = text;
  document.title = `${text} – Driftless`;
}

function draw(status) {
  document.getElementById('file').textContent = status.file;
  const troubled = [...status.pipelines, ...status.nodes, ...status.receivers].filter(item => item.needsAttention).length;
  const held = status.pipelines.filter(pipeline => TONES[pipeline.state] === 'warn').length;
  if (troubled > 0) showVerdict('bad', troubled === 1 ? '1 needs attention' : `${troubled} need attention`);
  else if ([...status.pipelines, ...status.nodes].some(item => item.stale)) showVerdict('warn', 'Waiting for a database');
  else if (held > 0) showVerdict('warn', `${held} paused or disabled`);
  else showVerdict('good', 'All is well');

  for (const [id, render] of Object.entries({pipelines, throughput, probes, nodes, receivers, rejects})) {
    const section = document.getElementById(id);
    const body = section.lastElementChild;
    section.hidden = false;
    const content = render(status, body.clientWidth);
    section.hidden = !content;
    const fresh = html('div', {}, content);
    // What has not changed stays, and so does the text that is selected in it.
    if (!fresh.isEqualNode(body)) body.replaceChildren(...fresh.childNodes);
  }
}

async function poll() {
  let status;
  try {
    status = await (await fetch('status.json', {signal: AbortSignal.timeout(PATIENCE_MILLIS)})).json();
  } catch {
    showVerdict('bad', 'The agent does not answer');
  }
  setTimeout(poll, POLL_MILLIS);
  document.querySelector('main').classList.toggle('lost', !status);
  if (status) draw(status);
}

poll();
