package io.bennu.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrelinkerTest {
  @Test
  void linkedCodeDoesWhatTheJvmsOwnDoes(@TempDir Path dir) throws Exception {
    Prelinker linker = new Prelinker();
    for (Class<?> type : LinkedSamples.class.getNestMembers()) {
      try (InputStream in =
          type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
        linker.add(in.readAllBytes());
      }
    }
    Map<String, byte[]> linked = linker.link();
    assertThat(linked.keySet()).filteredOn(name -> name.contains("$$")).hasSizeGreaterThan(15);
    for (var file : linked.entrySet()) {
      Files.createDirectories(dir.resolve(file.getKey()).getParent());
      Files.write(dir.resolve(file.getKey()), file.getValue());
    }
    URL[] path = {dir.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      Object samples =
          loader.loadClass(LinkedSamples.class.getName()).getConstructor().newInstance();
      assertThat(((Supplier<?>) samples).get()).isEqualTo(new LinkedSamples().get());
    }
  }
}
