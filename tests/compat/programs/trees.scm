;; Allocation from compiled code, which takes its objects from inline free lists.

(define scale (string->number (getenv "SCALE")))

(define (tree depth)
  (if (zero? depth) '() (cons (tree (- depth 1)) (tree (- depth 1)))))

(define (count node)
  (if (null? node) 0 (+ 1 (count (car node)) (count (cdr node)))))

(define (halves n)
  (if (zero? n) '() (cons (vector (* n 0.5) n) (halves (- n 1)))))

(define kept (tree 16))

(let loop ((round 0) (nodes 0) (sum 0.0))
  (if (< round (* 40 scale))
      (loop (+ round 1)
            (+ nodes (count (tree 13)))
            (apply + sum (map (lambda (v) (vector-ref v 0)) (halves 500))))
      (format #t "~a ~a ~a~%" nodes sum (count kept))))
