package dev.driftless.core.internal.directory;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** The manifest on disk, replaced as a whole by renaming a draft over it. */
final class ManifestFile {
  private static final int MAGIC = 0x4452464D;
  private static final int REMOVED = -1;

  private final Path folder;
  private final Path file;
  private final Path draft;

  ManifestFile(Path folder) {
    this.folder = folder;
    file = folder.resolve("manifest");
    draft = folder.resolve("manifest.new");
  }

  /** Empty if the pipeline has never been leased. */
  Optional<Manifest> read() {
    Optional<Manifest> manifest = readIfPresent();
    if (manifest.isPresent() || Run.filesIn(folder).isEmpty()) {
      return manifest;
    }
    // The first lease writes a manifest before any run, but may have done both since the first
    // look.
    return Optional.of(readIfPresent().orElseThrow(() -> Format.damaged(file, "it is missing")));
  }

  private Optional<Manifest> readIfPresent() {
    try {
      return Optional.of(decode(Disk.whenShared(file, () -> Files.readAllBytes(file))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw Disk.failure("read", file, e);
    }
  }

  void writeDraft(Manifest manifest) {
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      out.write(encode(manifest));
      out.getFD().sync();
    } catch (IOException e) {
      throw Disk.failure("write", draft, e);
    }
  }

  /** The caller syncs the folder afterwards. */
  void publishDraft() {
    try {
      Disk.whenShared(file, () -> Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE));
    } catch (IOException e) {
      throw Disk.failure("replace", file, e);
    }
  }

  private static byte[] encode(Manifest manifest) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(MAGIC);
    out.writeInt(Format.VERSION);
    out.writeInt(manifest.spaces().size());
    for (Map.Entry<String, Layers> space : manifest.spaces().entrySet()) {
      out.writeUTF(space.getKey());
      writeSpace(space.getValue(), out);
    }
    out.writeInt(Format.checksum(bytes.toByteArray(), bytes.size()));
    return bytes.toByteArray();
  }

  private static void writeSpace(Layers layers, DataOutputStream out) throws IOException {
    out.writeInt(layers.runs().size());
    for (Run run : layers.runs()) {
      out.writeLong(run.id().getMostSignificantBits());
      out.writeLong(run.id().getLeastSignificantBits());
      out.writeLong(run.fileBytes());
      out.writeInt(run.rootBytes());
    }
    out.writeInt(layers.recent().size());
    for (Map.Entry<byte[], Value> entry : layers.recent().entrySet()) {
      out.writeShort(entry.getKey().length);
      out.write(entry.getKey());
      byte[] value = entry.getValue().load();
      if (value == null) {
        out.writeInt(REMOVED);
      } else {
        out.writeInt(value.length);
        out.write(value);
      }
    }
  }

  private Manifest decode(byte[] bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    Format.checkHeader(file, buffer, MAGIC);
    int end = bytes.length - Format.CHECKSUM_BYTES;
    if (buffer.getInt(end) != Format.checksum(bytes, end)) {
      throw Format.damaged(file, "it fails its checksum");
    }
    DataInputStream in =
        new DataInputStream(
            new ByteArrayInputStream(bytes, buffer.position(), end - buffer.position()));
    Map<String, Layers> spaces = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      spaces.put(in.readUTF(), readSpace(in));
    }
    return new Manifest(spaces);
  }

  private static Layers readSpace(DataInputStream in) throws IOException {
    List<Run> runs = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      runs.add(new Run(new UUID(in.readLong(), in.readLong()), in.readLong(), in.readInt()));
    }
    Layers layers = new Layers(true, runs);
    for (int left = in.readInt(); left > 0; left--) {
      byte[] key = in.readNBytes(in.readShort());
      int length = in.readInt();
      layers.put(
          key, length == REMOVED ? Value.Removed.KEY : new Value.InMemory(in.readNBytes(length)));
    }
    return layers;
  }
}
