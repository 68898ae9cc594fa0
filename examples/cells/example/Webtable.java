package example;

import io.bennu.cells.Cell;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The Bigtable paper's table of web pages and their links, through the cell API and SQL. */
public final class Webtable {
  private final CellTable pages;

  private Webtable(Connection connection) throws SQLException {
    // With no HISTORY, compaction keeps just the newest three crawls.
    Family contents = Family.named("contents").versions(3).history(Duration.ZERO);
    pages = connection
        .unwrap(CellStore.class)
        .createTable("webtable", contents, Family.named("anchor"));
  }

  /** With the host's name reversed, a domain's pages are neighbours. */
  private static String rowKey(String url) {
    URI uri = URI.create(url);
    List<String> labels = Arrays.asList(uri.getHost().split("\\.", -1));
    Collections.reverse(labels);
    return String.join(".", labels) + uri.getPath();
  }

  private void crawled(String url, long time, String html) throws SQLException {
    pages.mutate(Mutation.of(rowKey(url)).put("contents", "html", time, html));
  }

  /** Each referring site is a qualifier of its own. */
  private void linked(String url, long time, String site, String text) throws SQLException {
    pages.mutate(Mutation.of(rowKey(url)).put("anchor", site, time, text));
  }

  private void print(String title, Read read) throws SQLException {
    System.out.println(title);
    for (Cell cell : pages.get(read)) {
      System.out.println("  " + cell);
    }
  }

  private static void print(String title, ResultSet rows) throws SQLException {
    System.out.println(title);
    while (rows.next()) {
      List<String> values = new ArrayList<>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        values.add(rows.getString(i));
      }
      System.out.println("  " + String.join(" | ", values));
    }
  }

  public static void main(String[] args) throws SQLException {
    String url = args.length > 0 ? args[0] : "jdbc:bennu:mem:web";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      Webtable web = new Webtable(connection);
      for (int crawl = 1; crawl <= 4; crawl++) {
        web.crawled("https://www.example.com/", 10L * crawl, "<h1>Edition " + crawl + "</h1>");
      }
      web.crawled("https://docs.example.com/start", 25, "<h1>Start here</h1>");
      web.crawled("https://www.example.org/", 30, "<h1>Elsewhere</h1>");
      web.linked("https://www.example.com/", 30, "www.example.org", "The news");
      web.linked("https://www.example.com/", 35, "blog.example.net", "Front page");
      web.linked("https://docs.example.com/start", 35, "blog.example.net", "The manual");
      sql.execute("COMPACT TABLE webtable");

      String home = rowKey("https://www.example.com/");
      web.print("Kept crawls:", Read.row(home).family("contents").allVersions());
      web.print("Links to example.com:", Read.prefix("com.example.").family("anchor"));

      sql.execute("CREATE VIEW webtable (url VARCHAR PRIMARY KEY, \"contents\".\"html\" VARCHAR)");
      print("Pages at 25:", sql.executeQuery("""
          SELECT url, "html" FROM webtable FOR SYSTEM_TIME AS OF 25 ORDER BY url"""));
      print("Links by site:", sql.executeQuery("""
          SELECT qualifier, COUNT(*) FROM TABLE(CELLS('webtable'))
          WHERE family = 'anchor' GROUP BY qualifier ORDER BY qualifier"""));
      sql.execute("DROP TABLE webtable CASCADE");
    }
  }
}
