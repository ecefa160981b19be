; Prints the value of each expression. Guile must print the same.
(import (scheme base) (scheme case-lambda) (scheme char) (scheme cxr) (scheme inexact)
        (scheme lazy) (scheme read) (scheme write) (srfi 69) (ice-9 q))

(define-syntax show
  (syntax-rules ()
    ((_ expression ...) (begin (write (list expression ...)) (newline)))))

; The reader.
(show '(1 . (2 3)) '(a . b) '#(1 "two" #\3) #true #x-ff #b101 1e3 -.5 '+ '... #;(skipped) 'z)
(show "tab\tquote\"\x41;" #\space #\x41 #\( #| nested #| comment |# |# (string-length "λx"))

; Binding and control.
(define (rest-of first . rest) rest)
(define (counter) (define n 0) (lambda () (set! n (+ n 1)) n))
(show (rest-of 1) (rest-of 1 2 3) (apply rest-of 1 2 '(3)) (let ((next (counter))) (next) (next)))
(show (let ((x 1)) (let ((x 2) (y x)) (let* ((x 3) (z x)) (list x y z)))))
(show (letrec ((e? (lambda (n) (or (= n 0) (o? (- n 1)))))
               (o? (lambda (n) (and (> n 0) (e? (- n 1))))))
        (e? 11)))
(show (cond ((assv 2 '((1 . a) (2 . b))) => cdr) (else 'no)) (case 5 ((1) 'a) (else => -)) (and) (or))
(show (map (lambda (f) (f)) (do ((i 0 (+ i 1)) (fs '() (cons (lambda () i) fs))) ((= i 3) fs))))
(show (let ((a 1)) (let-values (((a b) (values 2 3)) ((c . d) (values a 4))) (list a b c d))))
(define-values (whole part) (floor/ -7 2))
(show whole part ((case-lambda ((a) 'one) ((a . b) b)) 1 2))
(show `(1 ,(+ 1 1) ,@(list 3 4) #(,whole) . ,part) (equal? `(a `(b ,(c ,part))) '(a `(b ,(c ,1)))))
(show (let ((if list) (memv #f) (else #f)) (list (if 1 2 3) (case 1 ((1) 'a)) (cond (else 1) (2)))))

; Macros are hygienic.
(define-syntax swap! (syntax-rules () ((_ a b) (let ((held a)) (set! a b) (set! b held)))))
(define-syntax pairs (syntax-rules (to) ((_ (key to value ...) ... last) '(key ... value ... ... last))))
(define-syntax define-getter
  (syntax-rules () ((_ name) (define-syntax name (syntax-rules () ((_ x (... ...)) '(x (... ...))))))))
(define-getter all)
(show (let ((held 1) (other 2)) (swap! held other) (list held other)) (all a b) (pairs (a to 1 2) (b to) z))
(show (let ((x 'outer)) (let-syntax ((get (syntax-rules () ((_) x)))) (let ((x 'inner)) (get)))))

; Escapes, exceptions, parameters and promises.
(define trail '())
(define (note x) (lambda () (set! trail (cons x trail))))
(show (call/cc (lambda (k) (dynamic-wind (note 'in) (lambda () (k 'left)) (note 'out)))))
(show trail (guard (e ((symbol? e) e)) (guard (e ((string? e) 'inner)) (raise 'outer))))
(show (guard (e ((error-object? e) (cons (error-object-message e) (error-object-irritants e))))
        (error "bad" 1 2))
      (guard (e (#t 'caught)) (car 0))
      (with-exception-handler (lambda (e) (* e 2)) (lambda () (+ 1 (raise-continuable 20)))))
(define width (make-parameter 1 (lambda (n) (* n 10))))
(show (parameterize ((width 2)) (width)) (width))
(show (let* ((next (counter)) (once (delay (next)))) (force once) (force once)))

; Data.
(define-record-type point (make-point y x) point? (x point-x set-point-x!) (y point-y))
(show (let ((p (make-point 1 2))) (set-point-x! p 3) (list (point-x p) (point-y p) (point? p) (point? 1))))
(show (- 5) (/ 6 3) (/ 1.0 4) (modulo -7 2) (remainder -7 2) (expt 2 60) (sqrt 16) (sqrt 2) (max 1 2.0))
(show (gcd 12 -18) (lcm 4 6) (round 2.5) (exact 3.0) (< 1 2 2) (= 1 1.0) (eqv? 1 1.0) (abs -3) 0.1)
(show (= 9007199254740993 9007199254740992.0) (number->string 255 16) (string->number "1e") (/ 0. 0.))
(show (append '(1) '() '(2) 3) (reverse '(1 2)) (list-tail '(1 2) 1) (member "b" '("a" "b")) (caddr '(1 2 3)))
(show (map + '(1 2) '(10 20 30)) (assoc 2.0 '((2 . a)) =) (list? '(1 . 2)) (equal? '#(1 "a") '#(1 "a")))
(show (let ((v (vector 1 2 3 4 5))) (vector-copy! v 1 v 0 3) (vector-fill! v 0 4) v) (vector-map - '#(1 2)))
(show (vector-append '#(1) '#() '#(2)) (vector-copy '#(1 2) 2) (vector->list '#(1 2 3) 1))
(show (substring "hello" 1 3) (string-upcase "abc") (string<? "ab" "b") (string->list "ab") (string #\a))
(show (eq? 'abc (string->symbol "abc")) (string-map char-upcase "ab") (char->integer #\λ))
(show (let ((port (open-output-string))) (write '(a "b") port) (get-output-string port))
      (read (open-input-string "(1 . 2)")) (eof-object? (read-char (open-input-string ""))))
(show (let ((table (make-hash-table)))
        (hash-table-set! table (list "a" 1.5) 1)
        (hash-table-update! table (list "a" 1.5) -)
        (list (hash-table->alist table) (hash-table-ref table 'b (lambda () 'none)))))
(show (let ((q (make-q))) (enq! q 1) (enq! q 2) (deq! q) (list (q-front q) (q-length q))))
