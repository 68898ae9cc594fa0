package io.bennu.bench.client;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;

/** Runs an {@link Order} in a contestant's JVM. */
public final class Client {
  private Client() {}

  public static void write(Path file, Order order) throws IOException {
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(order);
    }
  }

  /** Takes an order that this run wrote, and writes a {@link Journal}. */
  public static void run(List<Suite> suites, Path orderFile, Path journalFile)
      throws IOException, ClassNotFoundException, SQLException {
    try (Journal journal = new Journal(journalFile);
        ObjectInputStream in = new ObjectInputStream(Files.newInputStream(orderFile));
        Arena arena = new Arena((Order) in.readObject())) {
      DatabaseMetaData about = arena.connection().getMetaData();
      journal.product(about.getDatabaseProductName() + " " + about.getDatabaseProductVersion());
      for (Suite suite : suites) {
        Results.run(suite, arena, journal);
      }
    }
  }
}
