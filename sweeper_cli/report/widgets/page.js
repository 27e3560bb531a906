// Plays each replay on the page. replay.py describes the film.
"use strict";

const PLAY_SECONDS = 40; // for a whole film, unless that would hold a frame for too long
const LONGEST_FRAME_MS = 200;

const dots = (points) => points.map((point) => `M${point.slice(-2)}h0`).join("");
const line = (points) => `M${points.map((point) => point.slice(-2)).join("L")}`;

function animate(replay) {
  const film = JSON.parse(replay.dataset.film);
  const [button, slider, caption] = replay.querySelector(".controls").children;
  const draw = (layer, path) => replay.querySelector(`path.${layer}`).setAttribute("d", path);
  let timer = null;

  function show() {
    const stop = slider.valueAsNumber;
    const end = film.stops[stop] + 1;
    const trail = film.route.slice(Math.max(end - film.trail, 0), end);
    const [since, now] = [trail[0][0], trail.at(-1)[0]];
    draw("earlier", dots(film.events.filter(([time]) => time < since)));
    draw("recent", dots(film.events.filter(([time]) => since <= time && time <= now)));
    draw("cloud", dots(film.clouds[stop] ?? []));
    draw("trail", film.joined ? line(trail) : dots(trail));
    draw("robot", dots(trail.slice(-1)));
    caption.textContent = film.captions[stop];
    slider.setAttribute("aria-valuetext", film.captions[stop]);
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function advance() {
    slider.stepUp();
    show();
    if (slider.value === slider.max) pause();
  }

  function play() {
    if (slider.value === slider.max) slider.value = 0;
    timer = setInterval(advance, Math.min((1000 * PLAY_SECONDS) / film.stops.length, LONGEST_FRAME_MS));
    button.textContent = "Pause";
  }

  button.addEventListener("click", () => (timer === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show();
  });
  // A shift is best seen from its end, and an escape from where the cloud has begun to take shape.
  slider.value = film.clouds.length ? Math.floor(slider.max / 4) : slider.max;
  show();
}

document.querySelectorAll(".replay").forEach(animate);
