package io.bennu.bench.client;

import io.bennu.bench.tpch.TpchAnswer;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one contestant did at one operation.
 *
 * @param nanos the time for one call, or for one row of a load
 * @param answers for each client, what it had read at fixed points of the sequence of calls; a
 *     faster contestant has a longer list, with the same start
 * @param rows the whole answer, for a query of TPC-H
 */
public record Measurement(
    double nanos, List<List<Answer>> answers, @Nullable TpchAnswer rows) implements Serializable {
  Measurement(double nanos, List<List<Answer>> answers) {
    this(nanos, answers, null);
  }
}
