package io.bennu.engine.stripe;

import io.bennu.engine.blob.Blob;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which a page can be encoded, by name. */
public final class StoredForms {
  private static final String SYMBOLS = "form with symbols";

  private StoredForms() {}

  public static Stream<String> all() {
    return Stream.concat(Stream.of(Form.values()).map(StoredForms::name), Stream.of(SYMBOLS));
  }

  /** Those in a group's blob. */
  public static Stream<String> in(Blob blob) {
    Directory directory = new Directory(blob.read(0));
    return IntStream.range(0, directory.entryCount())
        .mapToObj(entry ->
            directory.symbols(blob, entry) == null ? name(directory.form(entry)) : SYMBOLS);
  }

  private static String name(Form form) {
    return "form " + form;
  }
}
