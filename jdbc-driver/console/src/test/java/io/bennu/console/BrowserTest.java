package io.bennu.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.engine.Engine;
import io.bennu.jdbc.ServedConnection;
import io.bennu.parser.SqlNames;
import io.bennu.rpc.net.Endpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The console as people use it. Each test has a server, and so an origin, of its own. */
@Tag("browser")
class BrowserTest {
  private static final String MARKUP = "<img src=x onerror=document.title='ran'><b>&amp;";
  private static final String ENDLESS = "SELECT MAX(a.k + b.k + c.k + d.k) FROM t a, t b, t c, t d";

  private static Browser browser;

  private final Database database = Engine.inMemory();
  private final ConsoleServer server = ConsoleServer.start(database, Endpoint.loopback(0));
  private Connection connection;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    browser.close();
  }

  @BeforeEach
  void connect() {
    connection = new ServedConnection(
            database, new Login("", "", "", "127.0.0.1"), Map.of(), ZoneId.systemDefault())
        .jdbc(opened -> opened);
  }

  @AfterEach
  void nothingWentWrong() throws SQLException {
    List<String> problems = browser.problems();
    Object loaded = browser.driver.executeScript(
        "return performance.getEntriesByType('resource').every(r => r.name.startsWith(location.origin))");
    browser.driver.get("about:blank");
    connection.close();
    server.close();
    database.close();
    // The browser also logs a call that the server has refused.
    assertThat(problems).allMatch(problem -> problem.contains("/api/"));
    assertThat(loaded).isEqualTo(true);
  }

  private void given(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
        // Each gets a millisecond of its own.
        statement.execute("SELECT LAST_COMMIT_TIMESTAMP()");
      }
    }
  }

  private void givenRisingKeys(int count) throws SQLException {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)",
        "UPSERT INTO t VALUES "
            + IntStream.range(0, count)
                .mapToObj(k -> "(" + k + ", " + k % 7 + ")")
                .collect(Collectors.joining(", ")));
  }

  private void open() {
    browser.driver.get(server.url());
  }

  private void logIn(String user, String password) {
    browser.find("[name=user]", "").clear();
    browser.find("[name=user]", "").sendKeys(user);
    browser.find("[name=password]", "").sendKeys(password, Keys.ENTER);
  }

  private Object chart(String path) {
    browser.find(".plot canvas", "");
    return browser.driver.executeScript(
        "return Chart.getChart(document.querySelector('.plot canvas'))." + path);
  }

  private String editorText() {
    return (String) browser.driver.executeScript("return ace.edit('editor').getValue()");
  }

  @Test
  void aScriptGivesResultsAChartAndAPlan() throws Exception {
    open();
    browser.find("#tables", "No tables yet");
    browser.photograph("empty");
    browser.run("""
        CREATE TABLE shop.sale (item VARCHAR PRIMARY KEY, sold BIGINT, note VARCHAR);
        UPSERT INTO shop.sale VALUES ('jam', 7, NULL), ('tea', 12, 'a;b'), ('x', 9007199254740993, 'NULL');
        SELECT * FROM shop.sale WHERE item >= 'j';""");

    browser.find("#outcome", "3 rows");
    assertThat(browser.texts("td"))
        .containsExactly("jam", "7", "NULL", "tea", "12", "a;b", "x", "9007199254740993", "NULL");
    assertThat(browser.texts("td .null")).hasSize(1);
    browser.find("#tables a", "SALE");
    browser.click(".twisty", "");
    browser.find(".columns", "BIGINT");
    browser.photograph("results");

    browser.run("SELECT item, sold, sold * 2 AS twice FROM shop.sale WHERE item < 'x'");
    browser.find("#outcome", "2 rows");
    browser.click("[role=tab]", "Chart");
    assertThat(chart("data.labels")).isEqualTo(List.of("jam", "tea"));
    assertThat(chart("data.datasets.map(set => set.data)"))
        .isEqualTo(List.of(List.of(7L, 12L), List.of(14L, 24L)));
    browser.photograph("chart");

    browser.click("[role=tab]", "Plan");
    browser.find(".plan li li", "RANGE SCAN");
    browser.photograph("plan");
    browser.run("EXPLAIN ANALYZE SELECT * FROM shop.sale");
    browser.find(".step .badge", "3 rows in");
  }

  @Test
  void aChartPutsTimesToScaleAndALongResultScrolls() throws Exception {
    givenRisingKeys(3_000);
    open();
    browser.run(
        "SELECT TIMESTAMP '2031-03-09 00:00:00' + k / 1440.0 AS taken, SIN(k / 200.0) + v / 30.0 AS level FROM t ORDER BY k DESC");
    browser.find("#outcome", "3,000 rows");
    browser.await("the last row", () -> (Boolean) browser.driver.executeScript("""
        document.querySelector('.grid').scrollTop = 1e9;
        return document.querySelectorAll('tbody tr').length === 3000"""));

    browser.click("[role=tab]", "Chart");
    assertThat(chart("scales.x.ticks.slice(0, 2).map(tick => tick.label.join(' '))"))
        .isEqualTo(List.of("2031-03-09", "2031-03-09 06:00:00"));
    browser.photograph("times");
  }

  @Test
  void anErrorIsShownAndItsStatementMarked() throws Exception {
    open();
    browser.run("BEGIN;\nSELECT 1;\nSELECT * FROM nowhere;\nSELECT 2");

    browser.find(".failure", "NOWHERE");
    browser.find(".failed", "");
    assertThat(browser.texts("#status, #transaction"))
        .containsExactly("2 statements done", "Transaction open");
    browser.photograph("error");
    browser.driver.navigate().refresh();
    browser.find("#transaction", "");
    browser.run("ROLLBACK");
    browser.find("#outcome", "Done");
    assertThat(browser.texts("#transaction")).isEmpty();
  }

  @Test
  void aQueryCanBeCancelled() throws Exception {
    givenRisingKeys(1_000);
    open();
    browser.run(ENDLESS);
    browser.find("#status", "Running");
    browser.photograph("busy");
    browser.click("#cancel", "");

    browser.find(".failure", "57014");
    browser.run("SELECT COUNT(*) FROM t");
    browser.find("td", "1000");
  }

  @Test
  void theEditorCompletesNames() throws Exception {
    given("CREATE TABLE observations (k INTEGER PRIMARY KEY)");
    open();
    browser.find("#tables a", "OBSERVATIONS");
    new Actions(browser.driver)
        .sendKeys("SELECT * FROM obs")
        .keyDown(Keys.CONTROL)
        .sendKeys(" ")
        .keyUp(Keys.CONTROL)
        .perform();

    browser.find(".ace_autocomplete", "table");
    new Actions(browser.driver).sendKeys(Keys.ENTER).perform();
    browser.await("the name", () -> editorText().equals("SELECT * FROM OBSERVATIONS"));
  }

  @Test
  void aRowsHistoryLeadsToThePast() throws Exception {
    given(
        "CREATE TABLE price (item VARCHAR PRIMARY KEY, sale.cents INTEGER, note VARCHAR)",
        "UPSERT INTO price VALUES ('tea', 300, 'loose')",
        "UPSERT INTO price VALUES ('jam', 450, NULL)",
        "UPDATE price SET cents = 320 WHERE item = 'tea'",
        "UPDATE price SET note = NULL WHERE item = 'tea'",
        "DELETE FROM price WHERE item = 'tea'",
        "UPSERT INTO price VALUES ('tea', 350, 'in tins')");
    open();
    browser.click("#tables a", "PRICE");
    browser.click("tbody tr", "tea");

    browser.find(".ended", "deleted");
    assertThat(browser.texts(".lane-name, .version"))
        .containsExactly("", "SALE.CENTS", "300", "320", "350", "NOTE", "loose", "NULL", "in tins");
    browser.click(".moment", "");
    browser.find("td", "300");
    assertThat(browser.texts("td")).containsExactly("tea", "300", "loose");
    browser.photograph("history");

    browser.find("[type=range]", "").sendKeys(Keys.HOME);
    browser.find(".grid", "No rows");
    browser.click("button", "Now");
    browser.find("td", "350");
    browser.click(".tabs a", "Structure");
    browser.find("pre", "CREATE TABLE PRICE");
    browser.photograph("structure");
  }

  @Test
  void theHeatMapPointsOutAHotSpotAndItsSaltedCopyRuns() throws Exception {
    givenRisingKeys(500);
    open();
    browser.click("header a", "Hot spots");
    browser.click(".spot a", "T");

    browser.find(".heat-spot", "hot writes");
    browser.find(".spot", "Moving hot spot");
    assertThat(browser.texts(".heat-keys span")).hasSize(8).startsWith("(0)");
    new Actions(browser.driver).moveToElement(browser.find(".heat canvas", "")).perform();
    browser.find(".heat-reading", "keys from (2");
    browser.photograph("heat");

    browser.click("button", "Open in the editor");
    browser.click("#run", "");
    browser.find("#outcome", "500 rows changed");
    browser.find("#tables a", "T_SALTED");
  }

  @Test
  void storedTextStaysText() throws Exception {
    String name = SqlNames.name(MARKUP);
    String table = name + "." + name;
    String text = SqlNames.text(MARKUP);
    given("CREATE TABLE %s (k VARCHAR PRIMARY KEY, %s.%s VARCHAR DEFAULT %s, n INTEGER)"
        .formatted(table, name, name, text));
    given("UPSERT INTO " + table + " VALUES "
        + "(%s, %s, 1), ".formatted(text, text).repeat(150) + "('z', 'z', 2)");
    open();
    browser.click("#tables a", MARKUP);
    browser.click(".twisty", "");
    browser.find(".columns", MARKUP);
    browser.click("tbody tr", MARKUP);
    browser.click(".version", MARKUP);
    requireText("dialog pre");
    browser.click("#dialog-close", "");
    requireText("h1", "summary", "th", "td", ".lane-name");
    browser.click(".tabs a", "Structure");
    requireText("td", "pre");
    browser.click(".tabs a", "Heat map");
    browser.find(".heat-keys", "<img src=x");
    browser.find(".spot code", "<b>&amp;");
    browser.click("header a", "Hot spots");
    requireText(".spot a");

    browser.click("header a", "SQL");
    browser.run("SELECT k, n AS %s FROM %s".formatted(name, table));
    requireText("th", "td");
    browser.click("[role=tab]", "Chart");
    assertThat((String) chart("data.labels[0]")).startsWith("<img src=x");
    browser.click("[role=tab]", "Plan");
    requireText(".step");
    browser.run("SELECT * FROM " + name);
    requireText(".failure");
    browser.click("#recent", "");
    requireText(".script");
  }

  private void requireText(String... selectors) {
    for (String selector : selectors) {
      browser.find(selector, MARKUP);
    }
    assertThat(browser.driver.executeScript(
            "return document.querySelectorAll('b, img[src=x]').length"))
        .isEqualTo(0L);
    assertThat(browser.driver.getTitle()).isEqualTo("Bennu");
  }

  @Test
  void usersLogInAndNoPasswordStays() throws Exception {
    given(
        "CREATE TABLE shown (k INTEGER PRIMARY KEY)",
        "CREATE USER root PASSWORD 'first secret' ADMIN",
        "CREATE USER ann PASSWORD 'second secret'",
        "GRANT SELECT ON shown TO ann");
    open();
    logIn("ann", "wrong");
    browser.find("#login-message", "password");
    browser.photograph("login");
    logIn("ann", "second secret");
    browser.find("#tables a", "SHOWN");

    browser.run("ALTER USER ann PASSWORD 'third secret';\nSELECT 41 + 1");
    browser.find("td", "42");
    browser.driver.executeScript("ace.edit('editor').undo()");
    assertThat(editorText()).isEqualTo("ALTER USER ann PASSWORD ***;\nSELECT 41 + 1");
    browser.click("#recent", "");
    browser.find("dialog", "Nothing yet");
    assertThat(
            browser.driver.getPageSource()
                + browser.driver.executeScript(
                    "return JSON.stringify([localStorage, sessionStorage, [...document.querySelectorAll('input, textarea')].map(e => e.value)])"))
        .doesNotContain("secret");
    assertThat(browser.driver.executeScript("return document.cookie")).isEqualTo("");

    browser.driver.navigate().refresh();
    browser.run("SELECT 'left behind'");
    browser.find("td", "left behind");
    given("DROP USER ann");
    browser.click("#run", "");
    browser.find("#login-message", "ended");
    logIn("root", "first secret");
    browser.find("#user", "ROOT");
    assertThat(browser.driver.getPageSource()).doesNotContain("left behind");
    browser.click("#logout", "");
    browser.find("#login", "");
  }

  @Test
  void aNarrowWindowHoldsEveryPage() throws Exception {
    givenRisingKeys(500);
    browser.resize(400, 760);
    try {
      open();
      browser.run("SELECT k, v, k * 1000000 AS a_long_name, 'some text' AS another FROM t");
      requireFitting("td", "narrow-sql");
      browser.click("#show-tables", "");
      browser.click("#tables a", "T");
      browser.click("tbody tr", "1");
      requireFitting(".version", "narrow-rows");
      browser.click(".tabs a", "Heat map");
      requireFitting(".heat", "narrow-heat");
    } finally {
      browser.resize(1280, 800);
    }
  }

  private void requireFitting(String selector, String photograph) throws Exception {
    browser.find(selector, "");
    browser.photograph(photograph);
    assertThat(
            browser.driver.executeScript(
                "return [...document.querySelectorAll('html, header, main, .card')].filter(e => e.scrollWidth > e.clientWidth).map(e => e.outerHTML)"))
        .isEqualTo(List.of());
  }
}
