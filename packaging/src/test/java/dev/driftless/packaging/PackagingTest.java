package dev.driftless.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PackagingTest {
  private static final Path ROOT = Path.of("..");

  @Test
  void aHostGetsAtMost20JarsAnd12Megabytes() throws IOException {
    List<Path> jars = hostsJars();

    assertThat(jars).allMatch(Files::isRegularFile).hasSizeLessThanOrEqualTo(20);
    assertThat(jars.stream().mapToLong(jar -> jar.toFile().length()).sum())
        .as("the bytes of %s", jars)
        .isLessThanOrEqualTo(12_000_000);
  }

  @Test
  void theJarsHaveTheirModuleNames() throws IOException {
    assertThat(ModuleFinder.of(hostsJars().toArray(Path[]::new)).findAll())
        .map(module -> module.descriptor().name())
        .contains(
            "dev.driftless.core",
            "dev.driftless.jdbc",
            "dev.driftless.cdc",
            "dev.driftless.hashing",
            "dev.driftless.transport");
  }

  @Test
  void theBomListsEachPublishedModuleAndNothingElse() throws IOException {
    String managed =
        pom("sync-bom").replaceFirst("(?s).*<dependencies>(.*)</dependencies>.*", "$1");

    assertThat(elements("artifactId", managed)).containsExactlyInAnyOrderElementsOf(published());
  }

  @Test
  void eachPublishedModuleIsNamedAfterItsPackage() throws IOException {
    assertThat(published())
        .isNotEmpty()
        .allSatisfy(
            module ->
                assertThat(elements("module.name", pom(module)))
                    .containsExactly(module.replace("sync-", "dev.driftless.")));
  }

  /** What sync-cdc, sync-hashing and sync-transport bring at run time, as Maven has resolved it. */
  private static List<Path> hostsJars() throws IOException {
    String classPath = Files.readString(Path.of("target", "host.classpath"));
    return Stream.of(classPath.split(File.pathSeparator)).map(Path::of).toList();
  }

  private static List<String> published() throws IOException {
    return elements("module", pom(".")).stream()
        .filter(module -> module.startsWith("sync-") && !module.equals("sync-bom"))
        .toList();
  }

  private static String pom(String module) throws IOException {
    return Files.readString(ROOT.resolve(module).resolve("pom.xml"));
  }

  private static List<String> elements(String name, String xml) {
    return Pattern.compile("<" + Pattern.quote(name) + ">([^<]*)<")
        .matcher(xml)
        .results()
        .map(element -> element.group(1))
        .toList();
  }
}
