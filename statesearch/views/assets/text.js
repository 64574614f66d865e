// A solution played as the text of each state.
function textViews(_, runs, jump) {
  function make(stage, run) {
    const state = add(stage, "pre", { class: "state" }), markMove = addMoves(stage, run, jump);
    const length = run.captions.length - 1;
    return {
      length,
      hasShortCaptions: true,
      show(step) {
        state.textContent = run.captions[Math.min(step, length)][1];
        return markMove(Math.min(step, length));
      },
    };
  }

  return { legend: [], make };
}
