package io.bennu.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import org.apache.commons.io.IOUtils;

/** The queries with their validation parameters, read from the generator's jar. */
public final class TpchQueries {
  public static final int COUNT = 22;

  /** Query 11 keeps the parts above this share of all stock, divided by the scale. */
  private static final BigDecimal IMPORTANT_SHARE = new BigDecimal("0.0001");

  private TpchQueries() {}

  /** One statement of standard SQL, for a number from 1 to {@link #COUNT}. */
  public static String text(int number, double scale) {
    BigDecimal share = IMPORTANT_SHARE.divide(BigDecimal.valueOf(scale), MathContext.DECIMAL32);
    // The jar's text is in Trino's dialect.
    return resource(number)
        .replaceAll("(?m)^--.*", "")
        .replaceAll("decimal '([\\d.]+)'", "$1")
        .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
        .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);(.*);", "WITH $1 AS ($2) $3")
        .replace(IMPORTANT_SHARE.toPlainString(), share.toPlainString())
        .strip();
  }

  private static String resource(int number) {
    try {
      return IOUtils.resourceToString(
          "io/trino/tpch/queries/q" + number + ".sql", UTF_8, TpchQueries.class.getClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
