package org.ulmus.export;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.ulmus.io.AtomicFile;
import org.ulmus.model.Model;
import org.ulmus.view.ConvergenceWarning;
import org.ulmus.view.DomainSlice;
import org.ulmus.view.NamedExpression;

/** VTK's XML formats: an unstructured grid, and a collection of them. */
final class VtkXml {
  /** VTK's cell type codes, indexed by the number of dimensions. */
  private static final byte[] BOX_TYPES = {0, 3, 9, 12};

  private static final byte[] SIMPLEX_TYPES = {0, 3, 5, 10};

  private interface Body {
    void write(XMLStreamWriter xml) throws XMLStreamException;
  }

  private VtkXml() {}

  /** Returns a collection that lists files in its own directory, each with its time. */
  static AtomicFile.Content createCollection(Model model, Map<Path, Double> frameTimes) {
    return createDocument(
        "Collection",
        model,
        xml -> {
          for (Map.Entry<Path, Double> frame : frameTimes.entrySet()) {
            startElement(
                xml,
                "DataSet",
                "timestep",
                frame.getValue(),
                "part",
                0,
                "file",
                frame.getKey().getFileName());
            xml.writeEndElement();
          }
        });
  }

  /**
   * Returns a grid with the values on {@code slice}, which are evaluated lazily when it is written.
   */
  static AtomicFile.Content createGrid(
      SamplingGrid mesh, Model model, DomainSlice slice, List<NamedExpression> columns) {
    return createDocument(
        "UnstructuredGrid",
        model,
        xml -> {
          double[][] coordinates = mesh.getFreeCoordinates();
          double[][] domainPoints =
              Arrays.stream(coordinates).map(slice::createPoint).toArray(double[][]::new);
          startElement(
              xml,
              "Piece",
              "NumberOfPoints",
              coordinates.length,
              "NumberOfCells",
              mesh.cells.size());
          // ParaView colors by the active scalars, and shows their name in the legend.
          NamedExpression first = columns.getFirst();
          Optional<NamedExpression> labeled =
              ConvergenceWarning.of(model)
                  .map(warning ->
                      new NamedExpression(
                          first.name() + " (" + warning.formatLabel() + ")", first.expression()));
          startElement(xml, "PointData", "Scalars", labeled.orElse(first).name());
          for (NamedExpression column :
              Stream.concat(columns.stream(), labeled.stream()).toList()) {
            writeArray(xml, column.name(), 1, model.evaluate(column.expression(), domainPoints));
          }
          xml.writeEndElement();
          startElement(xml, "Points");
          writeArray(
              xml,
              "Points",
              3,
              Arrays.stream(coordinates)
                  .flatMapToDouble(point -> Arrays.stream(Arrays.copyOf(point, 3)))
                  .toArray());
          xml.writeEndElement();
          startElement(xml, "Cells");
          writeArray(
              xml, "connectivity", mesh.cells.stream().flatMapToInt(Arrays::stream).toArray());
          int[] offsets = mesh.cells.stream().mapToInt(cell -> cell.length).toArray();
          Arrays.parallelPrefix(offsets, Integer::sum);
          writeArray(xml, "offsets", offsets);
          byte[] types = new byte[mesh.cells.size()];
          for (int i = 0; i < types.length; i++) {
            types[i] =
                (mesh.cells.get(i).length == mesh.dimensions + 1 ? SIMPLEX_TYPES : BOX_TYPES)
                    [mesh.dimensions];
          }
          writeArray(xml, "types", "UInt8", 1, allocateBlock(types.length).put(types));
          xml.writeEndElement();
          xml.writeEndElement();
        });
  }

  private static void writeArray(
      XMLStreamWriter xml, String name, int componentCount, double[] values)
      throws XMLStreamException {
    ByteBuffer block = allocateBlock(Double.BYTES * values.length);
    block.asDoubleBuffer().put(values);
    writeArray(xml, name, "Float64", componentCount, block);
  }

  private static void writeArray(XMLStreamWriter xml, String name, int[] values)
      throws XMLStreamException {
    ByteBuffer block = allocateBlock(Integer.BYTES * values.length);
    block.asIntBuffer().put(values);
    writeArray(xml, name, "Int32", 1, block);
  }

  /** A binary array begins with its length in bytes. */
  private static ByteBuffer allocateBlock(int byteCount) {
    return ByteBuffer.allocate(Integer.BYTES + byteCount)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(byteCount);
  }

  private static void writeArray(
      XMLStreamWriter xml, String name, String type, int componentCount, ByteBuffer block)
      throws XMLStreamException {
    startElement(xml, "DataArray", "type", type, "Name", name, "format", "binary");
    if (componentCount > 1) {
      xml.writeAttribute("NumberOfComponents", Integer.toString(componentCount));
    }
    xml.writeCharacters(
        StandardCharsets.US_ASCII.decode(Base64.getEncoder().encode(block.rewind())).toString());
    xml.writeEndElement();
  }

  private static void startElement(XMLStreamWriter xml, String element, Object... attributes)
      throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    for (int i = 0; i < attributes.length; i += 2) {
      xml.writeAttribute(
          attributes[i].toString(), NamedExpression.sanitizeForXml(attributes[i + 1].toString()));
    }
  }

  private static AtomicFile.Content createDocument(String type, Model model, Body body) {
    return out -> {
      try {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        xml.writeStartDocument();
        startElement(xml, "VTKFile", "type", type, "version", "0.1", "byte_order", "LittleEndian");
        for (Map.Entry<String, String> entry :
            ConvergenceWarning.of(model)
                .map(ConvergenceWarning::toMetadata)
                .orElse(Map.of())
                .entrySet()) {
          xml.writeAttribute(entry.getKey(), NamedExpression.sanitizeForXml(entry.getValue()));
        }
        startElement(xml, type);
        body.write(xml);
        xml.writeEndDocument();
        xml.flush();
        text.flush();
      } catch (XMLStreamException e) {
        throw new IOException(e);
      }
    };
  }
}
