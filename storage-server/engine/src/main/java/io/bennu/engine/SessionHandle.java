package io.bennu.engine;

import io.bennu.api.activity.TrackedSession;
import io.bennu.engine.commit.Readers;

/** What other sessions can ask of one, and do to it. */
record SessionHandle(Session session, Readers.Pins pins) implements TrackedSession.Handle {
  @Override
  public int openCursors() {
    return pins.count(true);
  }

  @Override
  public int openSnapshots() {
    return pins.count(false);
  }

  @Override
  public void close() {
    session.close();
  }
}
