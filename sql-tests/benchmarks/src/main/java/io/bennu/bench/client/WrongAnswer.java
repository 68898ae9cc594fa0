package io.bennu.bench.client;

import java.sql.SQLException;

/** An answer that a client knows to be wrong without hearing another contestant's. */
public final class WrongAnswer extends SQLException {
  private static final long serialVersionUID = 1;

  private WrongAnswer(String problem) {
    super("wrong answer: " + problem);
  }

  public static void unless(boolean right, String problem) throws WrongAnswer {
    if (!right) {
      throw new WrongAnswer(problem);
    }
  }
}
