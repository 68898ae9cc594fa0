package io.bennu.console;

import static java.util.Objects.requireNonNull;

import io.bennu.avatica.http.Handler;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The page and its files, from the jar. They hold no data, so they need no log-in. */
final class Assets implements Handler {
  private static final String ACE = "/META-INF/resources/webjars/ace-builds/1.41.0/";
  private static final String CHART = "/META-INF/resources/webjars/chart.js/4.5.1/";
  private static final Map<String, String> LIBRARIES = Map.of(
      "ace.css", ACE + "css/ace.css",
      "ace.js", ACE + "src-min-noconflict/ace.js",
      "ace-sql.js", ACE + "src-min-noconflict/mode-sql.js",
      "ace-completion.js", ACE + "src-min-noconflict/ext-language_tools.js",
      "chart.js", CHART + "dist/chart.umd.min.js");

  private static final Pattern FILE = Pattern.compile("/([a-z-]+\\.(html|css|js|svg))");
  private static final Map<String, String> TYPES = Map.of(
      "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  @Override
  public Response answer(Request request) {
    Matcher file = FILE.matcher(request.path().equals("/") ? "/index.html" : request.path());
    byte[] bytes = file.matches() ? read(file.group(1)) : null;
    if (bytes == null) {
      return Response.text(404, "There is no such page. The console is at /");
    }
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Response.text(405, "Use GET.").header("Allow", "GET, HEAD");
    }
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    String tag = "\"" + Long.toHexString(checksum.getValue()) + "\"";
    Response response = request.header("If-None-Match").equals(tag)
        ? Response.empty(304)
        : Response.of(200, requireNonNull(TYPES.get(file.group(2))) + "; charset=UTF-8", bytes);
    return response
        .header("ETag", tag)
        .header("Cache-Control", "no-cache")
        .header("X-Content-Type-Options", "nosniff");
  }

  private static byte @Nullable [] read(String name) {
    try (InputStream in =
        Assets.class.getResourceAsStream(LIBRARIES.getOrDefault(name, "web/" + name))) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
