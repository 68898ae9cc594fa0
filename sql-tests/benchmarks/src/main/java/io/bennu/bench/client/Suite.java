package io.bennu.bench.client;

import java.sql.SQLException;
import java.util.List;

/**
 * Operations that share their tables. An operation's answers must not depend on which of the others
 * run, nor on how fast, because contestants run different subsets.
 */
public record Suite(String name, List<Operation> operations, List<Pair> pairs, Body body) {
  /** Sets up what the wanted operations need, measures them, and drops its tables. */
  public interface Body {
    void run(Arena arena, Results results) throws SQLException, InterruptedException;
  }

  /** A goal of Bennu's: the operation takes at most {@code bound} times as long as another. */
  public record Pair(String goal, Operation operation, Operation neighbour, double bound) {}

  public Suite(String name, List<Operation> operations, Body body) {
    this(name, operations, List.of(), body);
  }
}
