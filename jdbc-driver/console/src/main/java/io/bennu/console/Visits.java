package io.bennu.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.bennu.api.Database;
import io.bennu.api.access.Login;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The browsers that are logged in. Any thread may use it. */
final class Visits {
  static final Duration IDLE = Duration.ofMinutes(30);
  private static final Duration LONGEST = Duration.ofHours(12);
  static final int MOST_PER_USER = 32;

  private static final int SECRET_BYTES = 32;

  private final Database database;
  private final SecureRandom random = new SecureRandom();
  private final Cache<String, Visit> byCookie;
  private volatile boolean closed;

  Visits(Database database, Duration idle) {
    this.database = database;
    byCookie = Caffeine.newBuilder()
        .expireAfterAccess(idle)
        .expireAfterWrite(LONGEST)
        .scheduler(Scheduler.systemScheduler())
        .<String, Visit>removalListener((cookie, visit, cause) -> {
          if (visit != null && cause.wasEvicted()) {
            visit.close();
          }
        })
        .build();
  }

  boolean needLogin() {
    return database.hasUsers();
  }

  /** A user who has too many loses the oldest. */
  Visit begin(Login login, ZoneId zone) throws SQLException {
    Line editor = Line.forEditor(database, login, zone);
    Visit visit = null;
    try {
      String user = needLogin() ? editor.user() : "";
      Line browser = Line.forBrowsing(database, login, zone);
      visit = new Visit(
          secret(),
          secret(),
          user,
          login.tenant(),
          editor,
          browser,
          new RecentScripts(),
          System.nanoTime());
    } finally {
      if (visit == null) {
        editor.close();
      }
    }
    byCookie.put(visit.cookie(), visit);
    keepNewest(visit.user());
    if (closed) {
      end(visit);
    }
    return visit;
  }

  private void keepNewest(String user) {
    byCookie.asMap().values().stream()
        .filter(visit -> visit.user().equalsIgnoreCase(user))
        .sorted(Comparator.comparingLong(Visit::began).reversed())
        .skip(MOST_PER_USER)
        .forEach(this::end);
  }

  private String secret() {
    byte[] bytes = new byte[SECRET_BYTES];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /**
   * The one that has both the token and one of the cookies.
   *
   * @param isActivity whether this keeps the visit from being idle
   */
  Optional<Visit> find(List<String> cookies, String token, boolean isActivity) {
    return cookies.stream()
        .map(byCookie.policy()::getIfPresentQuietly)
        .filter(visit -> visit != null && visit.hasToken(token))
        .filter(visit -> !isActivity || byCookie.getIfPresent(visit.cookie()) != null)
        .findFirst();
  }

  void end(Visit visit) {
    byCookie.invalidate(visit.cookie());
    visit.close();
  }

  void close() {
    closed = true;
    byCookie.asMap().values().forEach(this::end);
    byCookie.cleanUp();
  }
}
