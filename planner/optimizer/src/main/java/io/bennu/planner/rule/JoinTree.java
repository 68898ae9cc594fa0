package io.bennu.planner.rule;

/** One way to join some parts of a {@link JoinGraph}. */
sealed interface JoinTree {
  JoinSizes.Subset subset();

  double cost();

  default double rows() {
    return subset().rows();
  }

  /** How a join is run. */
  enum Method {
    HOLD_RIGHT,
    /** For a LEFT join, which becomes a RIGHT one and so loses the order of its left. */
    HOLD_LEFT,
    /** Holds the left, and of the right only the rows that it can match. */
    NARROW_RIGHT,
    /** Looks each left row up in the table on the right. */
    SEEK_RIGHT,
    /** For a SEMI join: looks each distinct right row up in the table on the left. */
    SEEK_LEFT
  }

  /** One part. */
  record Leaf(int part, JoinSizes.Subset subset, double cost) implements JoinTree {}

  /** A join of two trees. */
  record Branch(
      JoinTree left, JoinTree right, JoinSizes.Meeting meeting, Method method, double cost)
      implements JoinTree {
    @Override
    public JoinSizes.Subset subset() {
      return meeting.result();
    }
  }
}
