package io.bennu.console;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;

/** A headless Chromium that can reach only 127.0.0.1. It and its driver come from the PATH. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final ChromeDriver driver;

  Browser() {
    LoggingPreferences logs = new LoggingPreferences();
    logs.enable(LogType.BROWSER, Level.WARNING);
    ChromeOptions options = new ChromeOptions()
        .setBinary(onPath("chromium"))
        .addArguments(
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-first-run",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", logs);
    // With both programs named, Selenium looks for neither online.
    driver = new ChromeDriver(
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver"))
            .build(),
        options);
    resize(1280, 800);
  }

  private static File onPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException(
            program + " is not on the PATH. On Debian, install chromium and chromium-driver."));
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void await(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > end) {
        throw new AssertionError("Never saw " + what + " in:\n" + texts("body") + problems());
      }
      driver.executeAsyncScript("setTimeout(arguments[0], 20)");
    }
  }

  /** Of the visible elements that match. */
  @SuppressWarnings("unchecked")
  List<String> texts(String selector) {
    return (List<String>) driver.executeScript(
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)",
        selector);
  }

  /**
   * Waits for a visible element with this text in it, in a part of the page that is not loading.
   */
  WebElement find(String selector, String text) {
    WebElement[] found = new WebElement[1];
    await(selector + " with '" + text + "'", () -> {
      found[0] = (WebElement) driver.executeScript("""
          return [...document.querySelectorAll(arguments[0])].find(e =>
              e.checkVisibility() && !e.closest('[aria-busy=true]') && e.innerText.includes(arguments[1]))""", selector, text);
      return found[0] != null;
    });
    return found[0];
  }

  void click(String selector, String text) {
    find(selector, text).click();
  }

  /** Replaces the editor's text, and runs it from the keyboard. */
  void run(String sql) {
    find("#editor", "");
    driver.executeScript("ace.edit('editor').setValue(arguments[0], 1)", sql);
    driver
        .findElement(By.cssSelector("#editor textarea"))
        .sendKeys(Keys.chord(Keys.CONTROL, Keys.ENTER));
  }

  /** Script errors, refusals under the page's policy and failed requests, since the last call. */
  List<String> problems() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Into target/screenshots, for people to look at. */
  void photograph(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
