package io.bennu.conformance.soak;

import java.sql.Connection;
import java.util.Random;

/** One connection's work. A wrong answer or an error that is not expected ends the soak. */
interface Client {
  void step(Connection connection, Random random) throws Exception;
}
