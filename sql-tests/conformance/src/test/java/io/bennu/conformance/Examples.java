package io.bennu.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the examples on a page of the manual, by the words after their opening fence. */
public final class Examples {
  /** A statement ends at a semicolon that only a comment follows on its line. */
  private static final Pattern STATEMENT_END =
      Pattern.compile(";[ \\t]*(--.*)?$", Pattern.MULTILINE);

  private Examples() {}

  public static List<String> blocks(Path page, String language) throws IOException {
    return Pattern.compile("^```" + language + "\\R(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL)
        .matcher(Files.readString(page))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  public static List<String> statements(Path page, String language) throws IOException {
    return blocks(page, language).stream()
        .flatMap(STATEMENT_END::splitAsStream)
        .filter(
            sql -> !sql.lines().allMatch(line -> line.isBlank() || line.strip().startsWith("--")))
        .toList();
  }
}
