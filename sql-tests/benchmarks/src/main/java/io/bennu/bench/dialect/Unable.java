package io.bennu.bench.dialect;

import java.sql.SQLException;

/** A database cannot give this figure, which is no failure. */
public final class Unable extends SQLException {
  private static final long serialVersionUID = 1;

  Unable(String why) {
    super(why);
  }
}
