package io.bennu.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The jar keeps only some of each WebJar's files. */
@Timeout(120)
class ConsoleIT {
  private static final String READY = "The console is ready at ";

  private final HttpClient http = HttpClient.newHttpClient();

  @TempDir
  Path dir;

  private HttpResponse<String> get(String url) {
    return http.sendAsync(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString())
        .join();
  }

  @Test
  void theDemoServesEveryFileOfThePageFromTheJar() throws Exception {
    try (Processes processes = new Processes(dir)) {
      Process demo = processes.bennu("demo", "--http-port", "0");
      BufferedReader out = demo.inputReader(UTF_8);
      String url = out.lines()
          .filter(line -> line.startsWith(READY))
          .findFirst()
          .orElseThrow()
          .substring(READY.length());

      List<String> files = Pattern.compile("(?:src|href)=\"([^#\"]+)\"")
          .matcher(get(url).body())
          .results()
          .map(link -> link.group(1))
          .toList();
      assertThat(files)
          .contains("ace.js", "chart.js", "app.js")
          .allSatisfy(
              file -> assertThat(get(url + "/" + file).statusCode()).as(file).isEqualTo(200));

      demo.toHandle().destroy();
      assertThat(out.lines()).noneMatch(line -> line.contains("have stopped"));
      assertThat(demo.waitFor()).isZero();
    }
  }
}
