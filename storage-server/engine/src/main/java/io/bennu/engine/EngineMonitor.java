package io.bennu.engine;

import io.bennu.api.access.Caller;
import io.bennu.api.access.Login;
import io.bennu.api.activity.Sessions;
import io.bennu.api.activity.Stopwatch;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.tablet.Tablet;
import java.util.stream.Stream;

/**
 * What the process that opened a database can watch of it, for metrics and logs. Any thread may use
 * it, and no call waits for a commit or a compaction.
 */
public final class EngineMonitor {
  private final Engine engine;

  EngineMonitor(Engine engine) {
    this.engine = engine;
  }

  /** Judges a log-in as {@link Engine#connect(Login)} does, and starts no session. */
  public Caller admit(Login login) {
    return engine.admit(login);
  }

  /** Throws what a write would now be refused with, for the state of the disk or the log. */
  public void requireWritable() {
    engine.parts().timeline().requireWritable();
  }

  /** As {@link Engine#catchUp}. It fails if the cluster cannot be reached. */
  public void catchUp() {
    engine.catchUp();
  }

  public Sessions sessions() {
    return engine.sessions();
  }

  /** From when a commit's writes are checked until it is published. */
  public Stopwatch commits() {
    return engine.commits();
  }

  public Stopwatch logForces() {
    return engine.parts().log().forces();
  }

  /** Each is of one tablet. */
  public Stopwatch compactions() {
    return engine.compactor().rewrites();
  }

  /** All databases of the process share it, and its budget. */
  public PartCache cache() {
    return engine.resources().cache();
  }

  public long replayedCommits() {
    return engine.replayedCommits();
  }

  public int openScans() {
    return engine.parts().readers().count(true);
  }

  public int openSnapshots() {
    return engine.parts().readers().count(false);
  }

  public long logBytes() {
    return engine.parts().log().byteSize();
  }

  public long tabletCount() {
    return tablets().count();
  }

  public long runCount() {
    return tablets().mapToLong(tablet -> tablet.runs().size()).sum();
  }

  private Stream<Tablet> tablets() {
    return engine.parts().catalog().all().stream()
        .filter(table -> table.tablets().shared() == null)
        .flatMap(table -> table.tablets().list().stream());
  }
}
