package io.bennu.bench.client;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The file in which a contestant's JVM notes each step at once, so that a crash loses only the
 * operations that were under way.
 */
public final class Journal implements Closeable {
  private record Risk(List<String> operations) implements Serializable {}

  private record Result(String operation, Measurement measurement) implements Serializable {}

  /**
   * What a journal held.
   *
   * @param product the database's name and version, or empty if it never answered
   * @param interrupted the operations that were under way when it ended
   */
  public record Contents(
      String product, Map<String, Measurement> measurements, List<String> interrupted) {}

  private final ObjectOutputStream out;

  Journal(Path file) throws IOException {
    out = new ObjectOutputStream(Files.newOutputStream(file));
  }

  void product(String nameAndVersion) {
    append(nameAndVersion);
  }

  void underWay(Collection<Operation> operations) {
    append(new Risk(operations.stream().map(Operation::title).toList()));
  }

  void result(Operation operation, Measurement measurement) {
    append(new Result(operation.title(), measurement));
  }

  private void append(Serializable entry) {
    try {
      out.writeObject(entry);
      out.reset();
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  /** Reads a file that this run wrote, in a folder of its own. */
  public static Contents read(Path file) throws IOException {
    String product = "";
    Map<String, Measurement> measurements = new LinkedHashMap<>();
    List<String> underWay = new ArrayList<>();
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
      while (true) {
        Object entry = in.readObject();
        if (entry instanceof Result result) {
          measurements.put(result.operation(), result.measurement());
        } else if (entry instanceof Risk risk) {
          underWay = new ArrayList<>(risk.operations());
        } else {
          product = (String) entry;
        }
      }
    } catch (EOFException end) {
      underWay.removeAll(measurements.keySet());
      return new Contents(product, measurements, underWay);
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
