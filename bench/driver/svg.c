#include "bench/driver/svg.h"

#include <limits.h>

enum { WIDTH = 800, TOP = 48, BOTTOM = 56, RIGHT = 150, LEGEND_ROW = 22 };

// Told apart with any colour vision.
static const char *const colours[] = {
    [GYRE] = "#0072b2",  [GENERATIONAL] = "#56b4e9", [CONSERVATIVE] = "#009e73",
    [PLAIN] = "#000000", [CONDITIONAL] = "#000000",  [LIBGC] = "#d55e00",
    [GLIBC] = "#cc79a7", [MIMALLOC] = "#e69f00",     [NOISE] = "#999999"};

static double across(const chart *self, double x) { return self->left + x * self->width; }

static double down(const chart *self, double y) { return TOP + (1 - y) * self->height; }

static void write_text(const chart *self, double x, double y, const char *anchor, int size,
                       const char *text) {
  fprintf(self->file, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" font-size=\"%d\">%s</text>\n",
          x, y, anchor, size, text);
}

static void write_rule(const chart *self, double x1, double y1, double x2, double y2, bool strong) {
  fprintf(self->file, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", across(self, x1),
          down(self, y1), across(self, x2), down(self, y2), strong ? "#555555" : "#e4e4e4");
}

static void write_circle(const chart *self, int m, double x, double y) {
  fprintf(self->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\"/>\n", x, y,
          m == GYRE ? 6 : 4, colours[m]);
}

chart begin_chart(const char *directory, const char *name, const char *title, const char *x_title,
                  double left_margin, double plot_height) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s.svg", directory, name);
  chart self = {fopen(path, "w"), left_margin, WIDTH - left_margin - RIGHT, plot_height, 0};
  if (!self.file) die("cannot write %s: %m", path);
  double height = TOP + plot_height + BOTTOM;
  fprintf(self.file,
          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
          "viewBox=\"0 0 %d %.0f\" font-family=\"sans-serif\" fill=\"#222222\">\n"
          "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
          WIDTH, height, WIDTH, height);
  write_text(&self, 16, 28, "start", 16, title);
  write_text(&self, across(&self, 0.5), height - 12, "middle", 13, x_title);
  return self;
}

void end_chart(chart *self) {
  fputs("</svg>\n", self->file);
  if (fclose(self->file)) die("cannot write a chart: %m");
}

void mark_x(const chart *self, double x, const char *label, bool strong) {
  write_rule(self, x, 0, x, 1, strong);
  write_text(self, across(self, x), down(self, 0) + 20, "middle", 12, label);
}

void mark_y(const chart *self, double y, const char *label) {
  write_rule(self, 0, y, 1, y, false);
  write_text(self, self->left - 8, down(self, y) + 4, "end", 12, label);
}

void add_to_legend(chart *self, int m) {
  double x = across(self, 1) + 24, y = TOP + LEGEND_ROW * (self->legend_entries++ + 0.5);
  write_circle(self, m, x, y);
  write_text(self, x + 12, y + 4, "start", 13, m == NOISE ? "machine noise" : managers[m].name);
}

void draw_line(const chart *self, int m, const double *x, const double *y, size_t count) {
  fprintf(self->file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"%s\"%s points=\"",
          colours[m], m == GYRE ? "3" : "1.5", m == NOISE ? " stroke-dasharray=\"5 4\"" : "");
  for (size_t i = 0; i < count; i++) {
    fprintf(self->file, "%.1f,%.1f ", across(self, x[i]), down(self, y[i]));
  }
  fputs("\"/>\n", self->file);
}

void draw_dot(const chart *self, int m, double x, double y) {
  write_circle(self, m, across(self, x), down(self, y));
}
