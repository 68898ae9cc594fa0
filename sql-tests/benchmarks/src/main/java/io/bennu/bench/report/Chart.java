package io.bennu.bench.report;

import io.bennu.bench.client.Kind;
import io.bennu.bench.results.Run;
import io.bennu.bench.results.Unit;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Rectangle;
import java.io.IOException;
import java.io.Writer;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.Range;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;
import org.jfree.data.general.DatasetUtils;
import org.w3c.dom.Element;

/**
 * For each kind of operation and each rival, the geometric mean of how many times faster Bennu is.
 * It has a background of its own, so that it reads the same on a light page and a dark one.
 */
final class Chart {
  private static final int WIDTH = 860;
  private static final int HEIGHT = 840;
  private static final Color INK = new Color(0x24292f);
  private static final Color GRID = new Color(0xd0d7de);

  /** From Okabe and Ito's palette, which colour-blind readers can tell apart. */
  private static final List<Color> COLOURS =
      Stream.of(0xd55e00, 0x0072b2, 0x009e73, 0xe69f00).map(Color::new).toList();

  private Chart() {}

  static void draw(Run run, Writer svg) throws IOException {
    System.setProperty("java.awt.headless", "true");
    DefaultCategoryDataset means = means(run);
    CategoryAxis kinds = new CategoryAxis();
    kinds.setTickLabelFont(font(13));
    kinds.setTickLabelPaint(INK);
    kinds.setTickLabelInsets(new RectangleInsets(0, 0, 0, 12));
    kinds.setTickMarksVisible(false);
    kinds.setMaximumCategoryLabelWidthRatio(0.4f);
    kinds.setCategoryMargin(0.25);
    kinds.setLowerMargin(0.01);
    kinds.setUpperMargin(0.01);
    CategoryPlot plot = new CategoryPlot(means, kinds, ratios(means), bars(means));
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setRangeAxisLocation(AxisLocation.BOTTOM_OR_LEFT);
    plot.setRangeGridlinePaint(GRID);
    plot.setRangeGridlineStroke(new BasicStroke(1));
    plot.setOutlineVisible(false);
    plot.addRangeMarker(new ValueMarker(1, INK, new BasicStroke(1)));

    JFreeChart chart =
        new JFreeChart("How many times faster Bennu is: " + run.name(), font(18), plot, true);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(10, 10, 10, 10));
    chart.getTitle().setPaint(INK);
    chart.getLegend().setItemFont(font(13));
    chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 20));
    write(chart, svg);
  }

  /** DuckDB is built for scans, so its other ratios would only flatter Bennu. */
  private static DefaultCategoryDataset means(Run run) {
    DefaultCategoryDataset means = new DefaultCategoryDataset();
    List<Kind> raced = Rival.ALL.stream()
        .flatMap(rival -> rival.races(run).stream())
        .map(race -> race.operation().kind())
        .filter(kind -> kind != Kind.SPACE && kind != Kind.OWN)
        .distinct()
        .sorted()
        .toList();
    for (Kind kind : raced) {
      for (Rival rival : Rival.ALL) {
        List<Race> all = rival.races(run);
        List<Race> races =
            all.stream().filter(race -> race.operation().kind() == kind).toList();
        boolean fair = rival.goal() > 0 || kind == Kind.SCAN || kind == Kind.TPCH;
        if (!all.isEmpty()) {
          Double mean = fair && !races.isEmpty() ? Race.geometricMean(races) : null;
          means.addValue(mean, rival.title(), kind.title());
        }
      }
    }
    return means;
  }

  private static LogAxis ratios(DefaultCategoryDataset means) {
    Range range = DatasetUtils.findRangeBounds(means);
    LogAxis axis = new LogAxis("The peer's time divided by Bennu's: geometric means, log scale");
    axis.setRange(Math.min(1, range.getLowerBound()) / 2, Math.max(10, range.getUpperBound()) * 2);
    axis.setTickUnit(new NumberTickUnit(1));
    axis.setNumberFormatOverride(
        new DecimalFormat("#,##0.##×", new DecimalFormatSymbols(Locale.ROOT)));
    axis.setLabelFont(font(13));
    axis.setTickLabelFont(font(12));
    axis.setLabelPaint(INK);
    return axis;
  }

  private static BarRenderer bars(DefaultCategoryDataset means) {
    BarRenderer bars = new BarRenderer();
    bars.setBase(1);
    bars.setBarPainter(new StandardBarPainter());
    bars.setShadowVisible(false);
    bars.setItemMargin(0.05);
    for (int series = 0; series < means.getRowCount(); series++) {
      List<String> titles = Rival.ALL.stream().map(Rival::title).toList();
      bars.setSeriesPaint(
          series, COLOURS.get(titles.indexOf(means.getRowKey(series).toString())));
    }
    bars.setDefaultItemLabelGenerator(new Labels());
    bars.setDefaultItemLabelsVisible(true);
    bars.setDefaultItemLabelFont(font(11));
    bars.setDefaultItemLabelPaint(INK);
    bars.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    return bars;
  }

  private static void write(JFreeChart chart, Writer svg) throws IOException {
    try {
      SVGGraphics2D canvas = new SVGGraphics2D(
          DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument());
      canvas.setSVGCanvasSize(new Dimension(WIDTH, HEIGHT));
      chart.draw(canvas, new Rectangle(WIDTH, HEIGHT));
      Element root = canvas.getRoot();
      root.setAttribute("viewBox", "0 0 " + WIDTH + " " + HEIGHT);
      canvas.stream(root, svg);
    } catch (ParserConfigurationException e) {
      throw new IOException(e);
    }
  }

  private static Font font(int size) {
    return new Font(Font.SANS_SERIF, Font.PLAIN, size);
  }

  private static final class Labels extends StandardCategoryItemLabelGenerator {
    private static final long serialVersionUID = 1;

    @Override
    public String generateLabel(CategoryDataset means, int row, int column) {
      return Unit.RATIO.format(means.getValue(row, column).doubleValue());
    }
  }
}
