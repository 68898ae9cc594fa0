package io.bennu.conformance;

import static io.bennu.conformance.Examples.blocks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The examples in the README and the manual work as printed. */
@Tag("hbase")
class DocsTest {
  static final Path ROOT = Path.of("../..");
  private static final Path README = ROOT.resolve("README.md");

  static List<Path> pagesWithSql() throws IOException {
    List<Path> pages = new ArrayList<>();
    try (Stream<Path> manual = Files.walk(ROOT.resolve("docs"))) {
      for (Path page : Stream.concat(Stream.of(README), manual.sorted()).toList()) {
        if (page.toString().endsWith(".md") && !blocks(page, "sql").isEmpty()) {
          pages.add(page);
        }
      }
    }
    return pages;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pagesWithSql")
  void sqlRunsInOrder(Path page) throws Exception {
    List<String> statements = Examples.statements(page, "sql");
    for (TestDatabase.Kind kind : TestDatabase.kinds()) {
      try (TestDatabase database = TestDatabase.create(kind);
          Connection connection = database.connect();
          Statement statement = connection.createStatement()) {
        for (String sql : statements) {
          if (sql.contains("CREATE FUNCTION") && !database.runsJavaFunctions()) {
            break;
          }
          assertThatCode(() -> {
                if (statement.execute(sql)) {
                  Sql.rows(statement.getResultSet());
                }
              })
              .as("%s on %s: %s", page, kind, sql)
              .doesNotThrowAnyException();
        }
      }
    }
  }

  /** The page's blocks are one method, and a line that prints ends with what it prints. */
  @Test
  void theCellApiPagePrintsWhatItSays(@TempDir Path folder) throws Exception {
    String body = String.join("", blocks(ROOT.resolve("docs/cells.md"), "java"));
    Path file = Files.writeString(folder.resolve("Example.java"), """
        import io.bennu.cells.*;
        class Example { public static void main(String[] arguments) throws Exception {
          var connection = java.sql.DriverManager.getConnection("jdbc:bennu:mem:page");
        """ + body + "}}");
    assertThat(JavaProcess.run(folder, file.toString()).lines())
        .containsExactlyElementsOf(Pattern.compile("println.*// (.*)")
            .matcher(body)
            .results()
            .flatMap(line -> Pattern.compile(", then ").splitAsStream(line.group(1)))
            .toList());
  }

  @Test
  void eachPromiseNamesTestsThatExist() throws IOException {
    List<String> named = Pattern.compile("`(\\w+Test)`")
        .matcher(Files.readString(ROOT.resolve("docs/promises.md")))
        .results()
        .map(name -> name.group(1) + ".java")
        .toList();
    List<String> sources = new ArrayList<>();
    for (String part : List.of("storage-server", "planner", "jdbc-driver", "sql-tests")) {
      try (Stream<Path> modules = Files.list(ROOT.resolve(part))) {
        for (Path tests : modules
            .map(module -> module.resolve("src/test"))
            .filter(Files::exists)
            .toList()) {
          try (Stream<Path> files = Files.walk(tests)) {
            files.forEach(file -> sources.add(file.getFileName().toString()));
          }
        }
      }
    }
    assertThat(named).isNotEmpty().isSubsetOf(sources);
  }

  /** An example is a whole class, or else the body of a main method. */
  @Test
  void readmeJavaCompilesAndRuns(@TempDir Path folder) throws Exception {
    List<String> examples = blocks(README, "java");
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      String source = example.contains(" void main(")
          ? example
          : "import java.sql.*; class Example { public static void main(String[] arguments) throws Exception {\n"
              + example + "}}";
      Path file = Files.writeString(folder.resolve("Example.java"), source);
      assertThat(JavaProcess.run(folder, file.toString())).isNotBlank();
    }
  }
}
