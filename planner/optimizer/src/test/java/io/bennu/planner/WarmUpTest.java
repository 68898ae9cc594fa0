package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  /** A store whose answer needs a statement planned on another thread, as a granted view does. */
  public static final class PlanningStore extends EmptyCatalog implements Callable<String> {
    @Override
    public Optional<TableSchema> tableToRead(TableName name) {
      CompletableFuture.runAsync(() -> Planner.plan("SELECT 1", new EmptyCatalog()))
          .orTimeout(1, TimeUnit.MINUTES)
          .join();
      return Optional.empty();
    }

    @Override
    public String call() {
      try {
        return Planner.plan("SELECT * FROM t", this).toString();
      } catch (BennuException e) {
        return e.error().name();
      }
    }
  }

  @Test
  void firstStatementOfAProcessLetsItsStorePlanAnother() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(new File(entry).toURI().toURL());
    }
    try (URLClassLoader fresh =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Object store =
          fresh.loadClass(PlanningStore.class.getName()).getConstructor().newInstance();
      assertThat(((Callable<?>) store).call()).isEqualTo("UNKNOWN_TABLE");
    }
  }
}
