package io.bennu.bench.client;

import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What a contestant's JVM is told.
 *
 * @param directUrl the same database by its own driver, for filling tables outside any timing
 * @param folder for scratch files. A database that the benchmark started has its data there too
 * @param java starts a JVM that has the driver, once a main class is added
 * @param bennu starts Bennu's command line
 */
public record Order(
    String name,
    Access access,
    String url,
    String directUrl,
    String folder,
    List<String> java,
    List<String> bennu,
    Job job,
    Set<String> operations)
    implements Serializable {
  /** How a database is reached. */
  public enum Access {
    EMBEDDED,
    SERVER,
    /** A server, through {@code bennu sql -f}. */
    SCRIPTS,
    /** A server that outlives the run. */
    GIVEN
  }

  /** A database that another process can open: an embedded one has a second, beside it. */
  public String urlForProcesses() {
    return access == Access.EMBEDDED ? url + "-spare" : url;
  }
}
