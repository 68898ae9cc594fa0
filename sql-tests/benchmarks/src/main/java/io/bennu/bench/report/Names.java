package io.bennu.bench.report;

import io.bennu.bench.results.Run;
import java.util.List;

/** The contestants and figures that the report must recognise. */
public final class Names {
  public static final String EMBEDDED = "bennu";
  public static final String SERVER = "bennu-server";
  public static final String SECURE = "bennu-secure";
  public static final String THIN = "bennu-thin";
  public static final String AVATICA = "bennu-avatica";
  public static final String HBASE = "bennu-hbase";
  public static final String SCRIPTS = "bennu-cli";
  public static final String H2 = "h2";
  public static final String SQLITE = "sqlite";
  public static final String DUCKDB = "duckdb";
  public static final String POSTGRES = "postgres";
  public static final String STOCK_AVATICA = "h2-avatica";
  public static final String PHOENIX = "phoenix";

  /** Stands as the contestant of the floors. */
  public static final String MACHINE = "machine";

  public static final String ROUND_TRIP = "a loopback round trip";
  public static final String SYNC = "a write with fdatasync";
  public static final String REMOTE_SYNC = "both in one";

  private Names() {}

  static boolean isBennu(String contestant) {
    return List.of(EMBEDDED, SERVER, SECURE, THIN, AVATICA, HBASE, SCRIPTS).contains(contestant);
  }

  /** If so, Phoenix races Bennu on HBase, and not its server. */
  static boolean isOnHBase(Run run) {
    return run.figures().stream().anyMatch(figure -> figure.contestant().equals(HBASE));
  }

  /** The form of Bennu that a peer races. */
  static String opponent(Run run, String peer) {
    return switch (peer) {
      case PHOENIX -> isOnHBase(run) ? HBASE : SERVER;
      case H2, SQLITE, DUCKDB -> EMBEDDED;
      case STOCK_AVATICA -> AVATICA;
      case SERVER -> SECURE;
      default -> SERVER;
    };
  }
}
