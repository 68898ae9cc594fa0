package io.bennu.api.guard;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.plan.Plan;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans SQL beside the data: a view whose reader may not see what it is made of, or a default that
 * its writer may not set. The driver provides it, as a service, since a store knows no SQL.
 */
public interface QueryCompiler {
  /**
   * Plans for an unguarded session of the reader. The query can call no Java function.
   *
   * @param before as {@link ReadView#before}
   */
  Query compile(Store store, String sql, long before, boolean withIndexes, Clock clock);

  /** Gives the value of a column's DEFAULT, anew at each call. It can call no Java function. */
  Supplier<@Nullable Object> scalar(Store store, String sql, Clock clock);

  /** What a session's NOW() and its dates without an offset depend on. */
  record Clock(ZoneId zone, boolean phoenixMode) {}

  /** A query that the session's store can run whole. */
  interface Query {
    Plan plan();

    /** The names of its columns. */
    List<String> labels();

    /** The ids of the tables and indexes that the plan and its {@link #arguments} read. */
    Set<Long> tableIds();

    int argumentCount();

    /** The plan's parameters, given a value for each {@code ?} of the text. */
    @Nullable
    Object[] arguments(@Nullable Object[] values, ReadView view);
  }
}
