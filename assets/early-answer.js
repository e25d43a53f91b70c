// While something is carried, Python is asked what dropping it there would do, so that the answer is at hand on release.
// The server keeps no session, so an answer that is never used changes nothing.
(() => {
  let wanted, asked, count = 0;
  const answers = (gesture) => asked?.session === reachlab.state.session && asked.key === JSON.stringify(gesture);

  // One question is out at a time, and none while a gesture is on its way.
  reachlab.askEarly = (gesture) => {
    wanted = gesture;
    if (!gesture || asked?.out || reachlab.state.queue.length || answers(gesture)) return;
    asked = { session: reachlab.state.session, key: JSON.stringify(gesture), out: true };
    asked.answer = new Promise((resolve) => (asked.resolve = resolve));
    reachlab.set("early-request", { data: { n: ++count, gesture } });
  };

  reachlab.receiveEarly = (answer) => {
    if (!asked?.out || (answer && answer[1].n !== count)) return;
    asked.out = false;
    asked.resolve(answer);
    reachlab.askEarly(wanted);
  };
  reachlab.dash.onFailedCallback(() => reachlab.receiveEarly(null));

  // A promise of the next session and the reply, or of null if the server failed. Nothing, if another gesture was asked about.
  reachlab.takeEarlyAnswer = (gesture) => {
    const answer = answers(gesture) && asked.answer;
    wanted = null;
    if (asked) asked.key = null;
    return answer;
  };
})();
