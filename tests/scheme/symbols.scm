(define (report name result) (for-each display (list name " " result "\n")))
(define (name-of n) (string-append "symbol-" (number->string n)))

; Not a list, in which one stale word on the stack could keep them all.
(define symbols (make-vector 10000))
(do ((n 0 (+ n 1))) ((= n 10000)) (vector-set! symbols n (string->symbol (name-of n))))
(gc)
(define full-size (symbol-table-size))
(report "grew" (> full-size 10000))

(vector-fill! symbols #f 100)
(gc)
(report "shrank" (< (* 4 (symbol-table-size)) full-size))

(report "kept" (let check ((n 0))
                 (or (= n 100)
                     (and (eq? (vector-ref symbols n) (string->symbol (name-of n)))
                          (check (+ n 1))))))
